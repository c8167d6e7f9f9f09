package dev.lull.controllers.fleet.sync;

import dev.lull.ApplyOption;
import dev.lull.Cluster;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.model.RawObject;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import tools.jackson.databind.node.ObjectNode;

/** Makes the writes of one pass, or when they are held back tells what they would have been. */
final class MemberWriter {
  private final Cluster member;
  private final Work work;
  private final BooleanSupplier stillWanted;
  private final Runnable onWrite;
  private final Consumer<PlannedChange> heldBack;

  /**
   * Serves one pass.
   *
   * @param stillWanted whether the work has not been replaced since the pass began
   * @param onWrite hears of each write that the member accepts
   */
  MemberWriter(
      Cluster member,
      Work work,
      BooleanSupplier stillWanted,
      Runnable onWrite,
      Consumer<PlannedChange> heldBack) {
    this.member = member;
    this.work = work;
    this.stillWanted = stillWanted;
    this.onWrite = onWrite;
    this.heldBack = heldBack;
  }

  /** Whether a write must wait. If so, it is noted. */
  boolean holdBack(Supplier<PlannedChange> write) {
    foresee(write);
    return work.suspended();
  }

  /** Notes a write that a later pass would make, if writes are held back. */
  void foresee(Supplier<PlannedChange> write) {
    if (work.suspended()) {
      heldBack.accept(write.get());
    }
  }

  ObjectNode create(DesiredObject wanted) {
    ObjectNode created = writable().apply(wanted.creation(), ApplyOption.CREATE_ONLY);
    onWrite.run();
    return wanted.leftFields().isEmpty() ? created : update(wanted, created);
  }

  ObjectNode update(DesiredObject wanted, ObjectNode live) {
    ObjectNode latest =
        wanted
            .handOver(live)
            .map(fields -> writable().apply(onlyOnto(live, fields), ApplyOption.HAND_OVER))
            .orElse(live);
    ObjectNode intent = onlyOnto(latest, wanted.update(live));
    ObjectNode written =
        work.applyStrategy().forces()
            ? writable().apply(intent)
            : writable().apply(intent, ApplyOption.NO_FORCE);
    onWrite.run();
    return written;
  }

  void delete(RawObject object) {
    writable().delete(object);
    onWrite.run();
  }

  void release(RawObject object) {
    writable().patch(object, Marks.removal());
  }

  /** The step was planned for this version, and so is the write. */
  private static ObjectNode onlyOnto(ObjectNode live, ObjectNode intent) {
    intent
        .withObjectProperty("metadata")
        .put("uid", live.at("/metadata/uid").asString())
        .put("resourceVersion", live.at("/metadata/resourceVersion").asString());
    return intent;
  }

  private Cluster writable() {
    if (!stillWanted.getAsBoolean()) {
      throw new CancellationException("The work has been replaced");
    }
    return member;
  }
}
