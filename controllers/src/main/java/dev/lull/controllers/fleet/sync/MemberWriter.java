package dev.lull.controllers.fleet.sync;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.ApplyOption;
import dev.lull.Cluster;
import dev.lull.controllers.fleet.api.ApplyStrategy;
import dev.lull.controllers.fleet.api.Difference;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.kinds.FieldTakeover;
import dev.lull.controllers.fleet.kinds.Succession;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.model.ApiException;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Makes the writes of one pass, or when they are held back tells what they would have been. */
final class MemberWriter {
  private final Cluster member;
  private final Work work;
  private final BooleanSupplier stillWanted;
  private final BooleanSupplier hubAnswers;
  private final Runnable onWrite;
  private final Consumer<Supplier<PlannedChange>> heldBack;

  /**
   * Serves one pass.
   *
   * @param stillWanted whether the work has not been replaced since the pass began
   * @param hubAnswers see {@link OtherPlacements#answers}
   * @param onWrite hears of each write that the member accepts
   * @param heldBack hears of each write that waits; to describe one may cost a read
   */
  MemberWriter(
      Cluster member,
      Work work,
      BooleanSupplier stillWanted,
      BooleanSupplier hubAnswers,
      Runnable onWrite,
      Consumer<Supplier<PlannedChange>> heldBack) {
    this.member = member;
    this.work = work;
    this.stillWanted = stillWanted;
    this.hubAnswers = hubAnswers;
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
      heldBack.accept(write);
    }
  }

  /**
   * Creates an object.
   *
   * @param predecessor the one that was deleted to make room for it
   */
  ObjectNode create(DesiredObject wanted, Optional<ObjectNode> predecessor) {
    ObjectNode intent = predecessor.map(wanted::succession).orElseGet(wanted::creation);
    ObjectNode created = writable().apply(intent, ApplyOption.CREATE_ONLY);
    onWrite.run();
    return wanted.leftFields().isEmpty() ? created : update(wanted, created);
  }

  ObjectNode update(DesiredObject wanted, ObjectNode live) {
    FieldTakeover.Extent extent = takeover(live);
    ObjectNode intent = wanted.update(live);
    ObjectNode latest =
        wanted
            .handOver(live, extent == FieldTakeover.Extent.ALL)
            .map(fields -> writable().apply(onlyOnto(live, fields), ApplyOption.HAND_OVER))
            .orElse(live);
    if (FieldTakeover.mayBeNeeded(intent, live, extent)) {
      latest = takeFields(intent, latest, extent);
    }
    if (wanted.isReordered(live)) {
      latest = writable().patch(latest, Marks.resending());
    }
    onlyOnto(latest, intent);
    ObjectNode written =
        work.applyStrategy().forces()
            ? writable().apply(intent)
            : writable().apply(intent, ApplyOption.NO_FORCE);
    onWrite.run();
    return written;
  }

  /** The fields that {@link #update} would change or remove. */
  List<Difference> changes(DesiredObject wanted, ObjectNode live) {
    FieldTakeover.Extent extent = takeover(live);
    ObjectNode read = withOwners(live).orElse(live);
    JsonNode owners =
        FieldTakeover.rewrite(wanted.update(live), read, extent, work.applyStrategy().forces())
            .map(JsonNode.class::cast)
            .orElse(read.at("/metadata/managedFields"));
    return wanted.changes(live, owners, extent == FieldTakeover.Extent.ALL);
  }

  /** Caches have no {@code managedFields}. */
  private Optional<ObjectNode> withOwners(ObjectNode live) {
    ObjectId id = ObjectId.of(live);
    return member.getLive(id.type(), Key.of(id.namespace(), id.name())).map(RawObject::tree);
  }

  private FieldTakeover.Extent takeover(ObjectNode live) {
    boolean overwrites = work.applyStrategy().whenToTakeOver() == ApplyStrategy.TakeOver.Always;
    return Marks.on(live)
        .map(
            marks -> marks.created() ? FieldTakeover.Extent.CONFLICTS : FieldTakeover.Extent.SHARED)
        .orElse(overwrites ? FieldTakeover.Extent.ALL : FieldTakeover.Extent.CONFLICTS);
  }

  /** The patch fails if the object has changed meanwhile. */
  private ObjectNode takeFields(ObjectNode intent, ObjectNode live, FieldTakeover.Extent extent) {
    return withOwners(live)
        .flatMap(read -> FieldTakeover.rewrite(intent, read, extent, work.applyStrategy().forces()))
        .map(
            entries -> {
              ObjectNode patch = Json.object();
              patch.putObject("metadata").set("managedFields", entries);
              return writable().patch(live, patch);
            })
        .orElse(live);
  }

  /** Fails if the member would refuse the new object, or is cut off from the hub. */
  void checkMayReplace(DesiredObject wanted, ObjectNode live) {
    if (!hubAnswers.getAsBoolean()) {
      throw new ApiException(
          503,
          "HubUnreachable",
          "It has to be deleted and made again, which waits for the hub",
          List.of(),
          null);
    }
    ObjectNode successor = Succession.beside(wanted.succession(live), live);
    try {
      writable().apply(successor, ApplyOption.DRY_RUN_CREATE);
    } catch (ApiException e) {
      if (!Succession.fitsOnceGone(e, successor, live)) {
        throw new ApiException(
            e.code(),
            e.reason(),
            "It stays, since a dry run of its replacement failed: " + e.getMessage(),
            e.fields(),
            e.retryAfter().orElse(null));
      }
    }
  }

  /** Deletes an object so that it can be created again, and says whether it is gone. */
  boolean makeRoom(RawObject object, boolean keepDependents) {
    if (keepDependents) {
      writable().deleteKeepingDependents(object);
    } else {
      writable().delete(object);
    }
    onWrite.run();
    return member.getLive(object.kind(), object.key()).isEmpty();
  }

  void delete(RawObject object) {
    writable().delete(object);
    onWrite.run();
  }

  void release(RawObject object) {
    writable().patch(object, Marks.removal());
  }

  /** The step was planned for this version, and so is the write. */
  @CanIgnoreReturnValue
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
