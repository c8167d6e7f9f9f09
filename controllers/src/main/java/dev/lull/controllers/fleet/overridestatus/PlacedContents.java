package dev.lull.controllers.fleet.overridestatus;

import dev.lull.controllers.fleet.api.Compact;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.Member;
import dev.lull.controllers.fleet.override.Overrides;
import dev.lull.model.Key;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** What each placement last read from the hub, and for which members. Any thread may use it. */
public final class PlacedContents {
  private final Map<Key, Placed> byPlacement = new ConcurrentHashMap<>();
  private final List<Consumer<Key>> listeners = new CopyOnWriteArrayList<>();

  /**
   * One placement.
   *
   * @param labelsByMember of the picked members, sorted by name
   */
  record Placed(
      Placement placement, Content content, Map<String, Map<String, String>> labelsByMember) {}

  /**
   * Notes a placement's content and picks. If they have changed, its overrides are looked at again.
   */
  public void note(
      Placement placement, Content content, Set<String> picks, Map<String, Member> members) {
    Map<String, Map<String, String>> labels = new TreeMap<>();
    for (String name : picks) {
      Optional.ofNullable(members.get(name))
          .ifPresent(member -> labels.put(name, member.candidate().labels()));
    }
    Placed before =
        byPlacement.put(placement.key(), new Placed(placement, content, Compact.shared(labels)));
    if (before == null
        || !before.content().equals(content)
        || !before.labelsByMember().equals(labels)) {
      announce(content);
      Optional.ofNullable(before).map(Placed::content).ifPresent(this::announce);
    }
  }

  /** Notes that a placement places nothing any more. */
  public void forget(Key placement) {
    Optional.ofNullable(byPlacement.remove(placement))
        .map(Placed::content)
        .ifPresent(this::announce);
  }

  private void announce(Content content) {
    for (Overrides.Source source : content.overrides().sources()) {
      listeners.forEach(listener -> listener.accept(Key.of(source.namespace(), source.name())));
    }
  }

  /** The listener hears of each override whose status may have changed. */
  void listen(Consumer<Key> listener) {
    listeners.add(listener);
  }

  boolean has(Key placement) {
    return byPlacement.containsKey(placement);
  }

  Collection<Placed> all() {
    return byPlacement.values();
  }
}
