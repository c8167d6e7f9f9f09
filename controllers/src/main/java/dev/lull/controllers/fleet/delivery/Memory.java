package dev.lull.controllers.fleet.delivery;

import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.store.Item;
import dev.lull.controllers.fleet.store.Rendering;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one placement's passes over one member have learned, so that the next need not decode what
 * has not changed. Losing it costs time and nothing else. Only one pass uses it at a time.
 */
final class Memory {
  private final Duration retry;
  private final Map<ObjectId, Seen> seen = new HashMap<>();
  private final Map<ObjectId, Setbacks> setbacks = new HashMap<>();
  private @Nullable Work work;
  private Rendering rendering = Rendering.NOTHING;

  Memory(Duration retry) {
    this.retry = retry;
  }

  /** Forgets what does not hold for this work, and returns the objects that it wants. */
  Rendering prepare(Work next, String member) {
    if (next.equals(work)) {
      return rendering;
    }
    if (work != null
        && (!work.strategy().applyStrategy().equals(next.strategy().applyStrategy())
            || work.suspended() != next.suspended())) {
      seen.clear();
    }
    rendering =
        next.content()
            .map(content -> content.renderFor(member, next.labels()))
            .orElse(Rendering.NOTHING);
    Set<Item> items = Set.copyOf(rendering.objects());
    seen.values().removeIf(last -> !items.contains(last.item()));
    setbacks.keySet().retainAll(seen.keySet());
    work = next;
    return rendering;
  }

  /** How the item was last found. */
  Optional<Seen> seen(ObjectId id) {
    return Optional.ofNullable(seen.get(id));
  }

  void saw(Seen now) {
    seen.put(now.item().id(), now);
  }

  Setbacks setbacks(ObjectId id) {
    return setbacks.computeIfAbsent(id, absent -> new Setbacks(retry));
  }

  /** Unlike {@link #setbacks}, this allocates nothing for an object that has never had one. */
  Optional<Setbacks> pastSetbacks(ObjectId id) {
    return Optional.ofNullable(setbacks.get(id));
  }

  /**
   * One look at one object.
   *
   * @param version the resourceVersion for which the finding holds; empty if it must be made afresh
   */
  record Seen(Item item, String version, boolean autoscaled, Finding finding) {}
}
