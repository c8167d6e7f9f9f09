package dev.lull.controllers.fleet.hub;

import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.PlacementSpec;
import dev.lull.controllers.fleet.api.SelectorProblem;
import dev.lull.controllers.fleet.content.Selection;
import dev.lull.controllers.fleet.kinds.ApplyOrder;
import dev.lull.controllers.fleet.store.Content;
import dev.lull.controllers.fleet.store.HubId;
import dev.lull.controllers.fleet.store.PlacementRecord;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** What a placement's selectors found on the hub at one moment. */
public final class Snapshot {
  private final Content content;
  private final Set<ObjectId> present = new TreeSet<>(ApplyOrder.APPLY);
  private final Set<ObjectId> skipped = new TreeSet<>(ApplyOrder.APPLY);
  private final List<SelectorProblem> problems;
  private final Doubts doubts;
  private final Optional<String> incomplete;
  private final Changes since;

  Snapshot(
      Content content,
      Selection selection,
      Doubts doubts,
      Optional<String> incomplete,
      Changes since) {
    this.content = content;
    this.problems = selection.problems();
    this.doubts = doubts;
    this.incomplete = incomplete;
    this.since = since;
    present.addAll(selection.objects().keySet());
    present.addAll(selection.terminating());
    skipped.addAll(selection.skipped().keySet());
  }

  private Snapshot(Snapshot original) {
    content = original.content;
    problems = original.problems;
    doubts = original.doubts;
    incomplete = original.incomplete;
    since = new Changes();
    present.addAll(original.present);
    skipped.addAll(original.skipped);
  }

  /** A copy that never learns of later changes, which is good only for foreseeing. */
  public Snapshot frozen() {
    return new Snapshot(this);
  }

  /** The objects and overrides. What could not be read is in it as the last revision had it. */
  public Content content() {
    return content;
  }

  /** The selectors that select nothing. */
  public List<SelectorProblem> problems() {
    return problems;
  }

  /**
   * Says so if the selectors were edited and now name nothing that exists. That is likely a typo,
   * and an empty revision is available at once, so no budget would keep it from the whole fleet.
   */
  public Optional<String> emptiedByAnEdit(PlacementSpec spec, PlacementRecord record) {
    boolean edited = !List.of("", spec.selectorsDigest()).contains(record.selectors());
    return problems.stream()
        .findFirst()
        .filter(any -> edited && content.objects().isEmpty())
        .map(problem -> problem.message() + "; the members keep what they have");
  }

  /** What could not be read, and why. */
  public Optional<String> incomplete() {
    return incomplete;
  }

  /** What the hub says of an object that a member has and its revision lacks. */
  public Fate fateOf(ObjectId id) {
    if (since.mayHaveReached(id) || present.contains(id) || doubts.about(id).isPresent()) {
      return Fate.UNDECIDED;
    }
    // Nobody looked inside a skipped Namespace, so its contents share its fate.
    return skipped.contains(id) || skipped.contains(namespaceOf(id)) ? Fate.SKIPPED : Fate.GONE;
  }

  private static ObjectId namespaceOf(ObjectId id) {
    return ObjectId.of(HubId.NAMESPACE, "", id.namespace());
  }

  /** What has become of an object on the hub. */
  public enum Fate {
    /** It is certainly deleted, or no longer selected. */
    GONE,
    /** It is still there, but is no longer sent. */
    SKIPPED,
    /** It is back, or is still being deleted, or the hub cannot be read. */
    UNDECIDED
  }

  /** What has happened on the hub since a snapshot began to be taken. */
  static final class Changes {
    private final Set<ObjectId> objects = new TreeSet<>(ApplyOrder.APPLY);
    private boolean anything;

    synchronized void reached(ObjectId id) {
      objects.add(id);
    }

    synchronized void reachedAnything() {
      anything = true;
    }

    synchronized boolean any() {
      return anything || !objects.isEmpty();
    }

    private synchronized boolean mayHaveReached(ObjectId id) {
      return anything || objects.contains(id) || objects.contains(namespaceOf(id));
    }
  }
}
