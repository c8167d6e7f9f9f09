package dev.lull.controllers.fleet.sync;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableList;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.StatusText;
import dev.lull.controllers.fleet.kinds.ApplyOrder;
import dev.lull.controllers.fleet.kinds.Availability;
import dev.lull.controllers.fleet.kinds.Exclusions;
import dev.lull.controllers.fleet.kinds.HelmHook;
import dev.lull.controllers.fleet.model.Footprint;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.Reasons;
import dev.lull.controllers.fleet.model.Rendering;
import dev.lull.controllers.fleet.model.Work;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * The order in which one work's objects are written, and which of its Helm hooks are due. It does
 * no I/O.
 *
 * <p>A member's first content is an install, and any other an upgrade. The marks tell which: what
 * an install writes names the whole content in its run mark, and so does each hook Job. Taking over
 * what Helm has installed is an upgrade too.
 */
final class HookPlan {
  private static final String INSTALL = "install";
  private static final String UPGRADE = "upgrade";

  private final Work work;
  private final String run;
  private final String operation;
  private final List<Item> order;

  private enum Phase {
    /** Namespaces and CRDs, which hooks need too. */
    CONTAINERS,
    PRE,
    MAIN,
    POST
  }

  /**
   * Plans for a member.
   *
   * @param present the placement's objects there, and others that it wants; read only if the work
   *     has hooks
   */
  HookPlan(Owner owner, Work work, Stream<ObjectNode> present) {
    this.work = work;
    List<Item> objects = work.wanted().objects();
    boolean hasHooks = objects.stream().anyMatch(item -> item.hook().isPresent());
    run = hasHooks ? fingerprint(owner, work.wanted()).mark() : "";
    operation = hasHooks && present.anyMatch(live -> isFromBefore(owner, live)) ? UPGRADE : INSTALL;
    Comparator<Item> byKind = Comparator.comparing(Item::id, ApplyOrder.WRITE);
    order =
        ImmutableList.sortedCopyOf(
            hasHooks
                ? Comparator.comparing(this::phase)
                    .thenComparing(item -> item.hook().map(HelmHook::weight).orElse(0))
                    .thenComparing(item -> runs(item) ? item.id().name() : "")
                    .thenComparing(byKind)
                : byKind,
            objects);
  }

  private static Fingerprint fingerprint(Owner owner, Rendering rendering) {
    String open =
        rendering.objects().stream()
            .map(item -> item.isSecret() ? item.id().toString() : item.digest())
            .collect(Collectors.joining());
    return Fingerprint.of(owner.markKey(), rendering.digest(), Item.digest(open.getBytes(UTF_8)));
  }

  /** Whether two run marks name the same content. In doubt they do, and no hook runs again. */
  static boolean isSameRun(String one, String other) {
    return Fingerprint.parse(one).matches(Fingerprint.parse(other), () -> true);
  }

  private boolean isFromBefore(Owner owner, ObjectNode live) {
    return HelmHook.of(live).isEmpty()
        && !Footprint.isContainer(ObjectId.of(live))
        && !Exclusions.terminating(live)
        && Marks.on(live)
            .filter(owner::owns)
            .map(marks -> !isSameRun(marks.run(), run))
            .orElseGet(() -> HelmHook.isInstalled(live));
  }

  static boolean runs(Item item) {
    return item.hook().filter(HelmHook::runs).isPresent();
  }

  /** Whether an upgrade leaves this object as it is, whatever its content. */
  static boolean isLeftByUpgrade(Item item) {
    return item.hook()
        .filter(hook -> !hook.isFor(UPGRADE) && (hook.runs() || !hook.isFor(INSTALL)))
        .isPresent();
  }

  private Phase phase(Item item) {
    if (item.hook().isEmpty()) {
      return Footprint.isContainer(item.id()) ? Phase.CONTAINERS : Phase.MAIN;
    }
    HelmHook hook = item.hook().get();
    boolean before =
        hook.isFor(operation)
            ? hook.precedes(operation)
            : hook.precedes(INSTALL) || hook.precedes(UPGRADE);
    return before ? Phase.PRE : Phase.POST;
  }

  boolean hasHooks() {
    return !run.isEmpty();
  }

  List<Item> order() {
    return order;
  }

  /** The run mark for an object that gets new content; empty if it needs none. */
  String runMark(Item item) {
    return runs(item) || (operation.equals(INSTALL) && phase(item) == Phase.MAIN) ? run : "";
  }

  /** Why an object is not written. */
  Optional<String> skipReason(Item item) {
    return item.hook()
        .filter(
            hook ->
                hook.runs()
                    ? !hook.isFor(operation) || work.onlyReportsDiff()
                    : !hook.isFor(INSTALL) && !hook.isFor(UPGRADE))
        .map(
            hook ->
                "It is a Helm hook for "
                    + StatusText.shorten(String.join(", ", hook.events()), 100));
  }

  Gate newGate() {
    return new Gate();
  }

  /** Follows one pass through the {@link #order}, and says what must wait for an earlier object. */
  final class Gate {
    private Optional<ObjectState> hold = Optional.empty();
    private Optional<ObjectId> unapplied = Optional.empty();
    private boolean holdsPruning;

    /** How an object stands if it needs new content, and must not get it yet. */
    Optional<ObjectState> before(Item item) {
      if (hold.isEmpty() && item.hook().isPresent() && phase(item) == Phase.POST) {
        hold = unapplied.map(id -> waiting("It waits for " + id));
      }
      return hold;
    }

    /** Notes how an object stands; empty if that is not known. */
    void after(Item item, Optional<ObjectState> state) {
      // A dry run should show every write, and the release that stored this revision held none.
      if (hold.isPresent() || work.suspended() || work.inherited()) {
        return;
      }
      boolean written = state.filter(ObjectState::hasContent).isPresent();
      if (item.hook().isEmpty()) {
        unapplied = unapplied.or(() -> Optional.of(item.id()).filter(any -> !written));
        return;
      }
      Availability outcome = state.map(ObjectState::availability).orElse(ObjectState.AVAILABLE);
      if (!written || (runs(item) && !outcome.available())) {
        holdsPruning = phase(item) == Phase.PRE;
        hold =
            Optional.of(
                outcome.state() == Availability.State.FAILED
                    ? ObjectState.failed(
                        "HookFailed", "The hook " + item.id() + " has failed: " + outcome.message())
                    : waiting("It waits for the hook " + item.id()));
      }
    }

    /**
     * Whether the old objects must stay, since a hook that goes before the new ones is not done.
     */
    boolean holdsPruning() {
      return holdsPruning;
    }
  }

  private static ObjectState waiting(String message) {
    return ObjectState.failed(Reasons.NOT_AVAILABLE_YET, message);
  }
}
