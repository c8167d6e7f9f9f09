package dev.lull.controllers.fleet.delivery;

import dev.lull.ApplyOption;
import dev.lull.Cluster;
import dev.lull.controllers.fleet.watch.Alarm;
import dev.lull.model.ApiException;
import dev.lull.model.RawObject;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import tools.jackson.databind.node.ObjectNode;

/** Makes the writes of one pass, or when they are held back tells what they would have been. */
final class Hands {
  private final Cluster member;
  private final Work work;
  private final BooleanSupplier stillWanted;
  private final Consumer<Intended> heldBack;

  /**
   * Serves one pass.
   *
   * @param stillWanted whether the work has not been replaced since the pass began
   */
  Hands(Cluster member, Work work, BooleanSupplier stillWanted, Consumer<Intended> heldBack) {
    this.member = member;
    this.work = work;
    this.stillWanted = stillWanted;
    this.heldBack = heldBack;
  }

  /** Whether a write must wait. If so, it is noted. */
  boolean holdBack(Supplier<Intended> write) {
    foresee(write);
    return work.suspended();
  }

  /** Notes a write that a later pass would make, if writes are held back. */
  void foresee(Supplier<Intended> write) {
    if (work.suspended()) {
      heldBack.accept(write.get());
    }
  }

  ObjectNode create(Wanted wanted) {
    ObjectNode created = writable().apply(wanted.creation(), ApplyOption.CREATE_ONLY);
    return wanted.leftFields().isEmpty() ? created : update(wanted, created);
  }

  ObjectNode update(Wanted wanted, ObjectNode live) {
    ObjectNode latest =
        wanted
            .handOver(live)
            .map(fields -> writable().apply(onlyOnto(live, fields), ApplyOption.HAND_OVER))
            .orElse(live);
    ObjectNode intent = onlyOnto(latest, wanted.update(live));
    return work.strategy().applyStrategy().forces()
        ? writable().apply(intent)
        : writable().apply(intent, ApplyOption.NO_FORCE);
  }

  void delete(RawObject object) {
    writable().delete(object);
  }

  void release(RawObject object) {
    writable().patch(object, Marks.removal());
  }

  /** The verdict was about this version, and so is the write. */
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

  /**
   * Deals with a request that failed.
   *
   * @param state of the object; a change to it ends the wait before the next try
   * @return what to report; empty if the write lost a race and should simply be made again
   * @throws ApiException if the trouble is the member's, and the other objects would have it too
   */
  static Optional<Finding> failed(ApiException e, String state, Setbacks setbacks, Alarm alarm) {
    boolean race = (e.code() == 409 && e.fields().isEmpty()) || e.fields().contains("metadata.uid");
    if (race && setbacks.forgivesRace()) {
      return Optional.empty();
    }
    boolean general = e.code() == 401 || e.code() == 429 || e.code() == 0;
    // A time-out may be one object's webhook, so the next pass goes on without that object.
    if (general && !e.reason().equals("NotServed") && !e.reason().equals("Timeout")) {
      throw e;
    }
    Finding finding = Finding.failed(e);
    setbacks.refused(state, finding, alarm);
    if (e.reason().equals("Timeout")) {
      throw e;
    }
    return Optional.of(finding);
  }
}
