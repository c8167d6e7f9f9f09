package dev.lull.controllers.fleet.rollout;

import com.google.common.collect.Lists;
import dev.lull.controllers.fleet.api.PlacementSpec;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Release;
import dev.lull.controllers.fleet.model.Revision;
import dev.lull.controllers.fleet.model.StagedRun;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Brings an earlier revision back, as a new one with the same content. The hub's objects stay as
 * they are, and the undo stands until they change.
 */
public final class Undos {
  private Undos() {}

  /** The revision that an undo would bring back: the last released one with other content. */
  public static long previous(PlacementRecord record) {
    Optional<Revision> current = record.revision(record.progress().target());
    if (current.isEmpty()) {
      return 0;
    }
    Release.Deadline deadline = record.release().deadline();
    if (deadline != null && deadline.fallback() != 0) {
      return deadline.fallback();
    }
    // After an undo, the next goes further back, and not to what was undone.
    long below = current.get().copyOf() == 0 ? current.get().number() : current.get().copyOf();
    return Lists.reverse(record.revisions()).stream()
        .filter(
            it ->
                it.number() < below && it.released() && !it.digest().equals(current.get().digest()))
        .mapToLong(Revision::number)
        .findFirst()
        .orElse(0);
  }

  /** The revision that {@code spec.rollbackTo} asks for in vain, since it is not stored. */
  public static Optional<Long> unknown(PlacementSpec spec, PlacementRecord record) {
    return Optional.ofNullable(spec.rollbackTo())
        .filter(
            request ->
                !request.equals(record.release().request())
                    && request.from() == record.newestNumber())
        .map(PlacementSpec.RollbackTo::revision);
  }

  /** Carries out {@code spec.rollbackTo}, if it is new and was made for the newest revision. */
  static PlacementRecord requested(Inputs in, PlacementRecord stored) {
    PlacementRecord record =
        isRedone(stored) ? stored.with(stored.release().withUndo(null)) : stored;
    PlacementSpec.RollbackTo request = in.spec().rollbackTo();
    if (Objects.equals(request, record.release().request())) {
      return record;
    }
    PlacementRecord noted = record.with(record.release().withRequest(request));
    if (request == null || request.from() != record.newestNumber()) {
      return noted;
    }
    return restore(in, noted, request.revision(), false, List.of()).orElse(record);
  }

  /** An update run of the revision that was undone ends the undo. */
  private static boolean isRedone(PlacementRecord record) {
    Release.Undo undo = record.release().undo();
    StagedRun run = record.release().run();
    return undo != null
        && run != null
        && !run.name().isEmpty()
        && run.revision() == undo.undone()
        && record.progress().target() == undo.undone();
  }

  /** Empty if that revision cannot be read. */
  static Optional<PlacementRecord> restore(
      Inputs in, PlacementRecord record, long number, boolean automatic, List<String> failedOn) {
    return Target.of(in, record, number)
        .map(
            old -> {
              long undone = record.ofHub().orElseThrow().number();
              Revision copy =
                  old.revision()
                      .copy(
                          record.newestNumber() + 1,
                          in.spec().strategy().applyStrategy(),
                          in.now());
              PlacementRecord next = record.with(copy, old.content(), Set.of());
              Release release =
                  next.release().withUndo(new Release.Undo(undone, automatic, failedOn));
              return next.isRestoration(copy.number())
                  ? next.aimedAt(copy.number())
                      .with(release.withDeadline(null).endingRun(StagedRun.Outcome.UNDONE))
                  : next.with(release);
            });
  }
}
