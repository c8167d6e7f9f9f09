package dev.lull.controllers.fleet.sync;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.model.History;
import dev.lull.model.Json;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The labels and annotations by which Lull knows its objects on a member. They are a stored format.
 *
 * <p>Controllers and people copy labels and annotations from one object to another, as from a
 * Service to its Endpoints. So the marks name the object too, and on any other they mean nothing.
 *
 * @param placement a digest of the placement's kind, namespace and name
 * @param owner the same for people
 * @param created whether Lull created the object; otherwise it adopted it
 * @param content a digest of what was last applied; for a Secret, a {@link Fingerprint}
 * @param assigned the time of the assignment that last changed that
 * @param lastWrite only on an object whose status names no generation
 * @param leftFields the JSON pointers that have been handed over to the member
 * @param finishFirst whether it is a Job that the hub's TTL may remove before it has finished here
 * @param run the content that a hook ran for, or that was being installed; see {@link HookPlan}
 * @param sharedEntries the hub's entries in a list that the member adds to
 */
record Marks(
    String hub,
    String placement,
    String owner,
    boolean created,
    String content,
    Instant assigned,
    Optional<LastWrite> lastWrite,
    List<String> leftFields,
    boolean finishFirst,
    String run,
    Optional<List<String>> sharedEntries) {

  private static final String PREFIX = FleetApi.GROUP + "/";
  static final String HUB = PREFIX + "hub";
  static final String PLACEMENT = PREFIX + "placement";
  private static final String OWNER = PREFIX + "owner";
  private static final String OBJECT = PREFIX + "object";
  private static final String ORIGIN = PREFIX + "origin";
  private static final String CONTENT = PREFIX + "content";
  private static final String ASSIGNED = PREFIX + "assigned";
  private static final String LAST_WRITE = PREFIX + "last-write";
  private static final String LEFT_FIELDS = PREFIX + "left-fields";
  private static final String FINISH_FIRST = PREFIX + "finish-first";
  private static final String RUN = PREFIX + "run";
  private static final String SHARED_ENTRIES = PREFIX + "shared-entries";
  private static final Splitter LINES = Splitter.on('\n').omitEmptyStrings();
  private static final String APPLY_DIGEST = "applied.lull.dev/lull";

  /** The marks that an object bears, if it bears any of its own. */
  static Optional<Marks> on(ObjectNode object) {
    JsonNode labels = object.at("/metadata/labels");
    JsonNode annotations = object.at("/metadata/annotations");
    if (!labels.has(HUB)
        || !labels.has(PLACEMENT)
        || !annotations.path(OBJECT).asString("").equals(name(ObjectId.of(object)))) {
      return Optional.empty();
    }
    return Optional.of(
        new Marks(
            labels.path(HUB).asString(""),
            labels.path(PLACEMENT).asString(""),
            annotations.path(OWNER).asString("an unnamed placement"),
            annotations.path(ORIGIN).asString("").equals("created"),
            annotations.path(CONTENT).asString(""),
            Optional.ofNullable(Longs.tryParse(annotations.path(ASSIGNED).asString("")))
                .map(Instant::ofEpochMilli)
                .orElse(History.UNSTAMPED),
            LastWrite.parse(annotations.path(LAST_WRITE).asString("")),
            LINES.splitToList(annotations.path(LEFT_FIELDS).asString("")),
            annotations.has(FINISH_FIRST),
            annotations.path(RUN).asString(""),
            annotations.optional(SHARED_ENTRIES).map(it -> LINES.splitToList(it.asString("")))));
  }

  private static String name(ObjectId id) {
    return id.group().isEmpty() ? id.toString() : id.group() + "/" + id;
  }

  /** A copy of the object with these marks. */
  ObjectNode put(ObjectNode object) {
    ObjectNode marked = object.deepCopy();
    marked.withObject("/metadata/labels").put(HUB, hub).put(PLACEMENT, placement);
    ObjectNode annotations =
        marked
            .withObject("/metadata/annotations")
            .put(OWNER, owner)
            .put(OBJECT, name(ObjectId.of(object)))
            .put(ORIGIN, created ? "created" : "adopted")
            .put(CONTENT, content);
    if (!assigned.equals(History.UNSTAMPED)) {
      annotations.put(ASSIGNED, String.valueOf(assigned.toEpochMilli()));
    }
    lastWrite.ifPresent(write -> annotations.put(LAST_WRITE, write.mark()));
    if (!leftFields.isEmpty()) {
      annotations.put(LEFT_FIELDS, String.join("\n", leftFields));
    }
    if (finishFirst) {
      annotations.put(FINISH_FIRST, "true");
    }
    if (!run.isEmpty()) {
      annotations.put(RUN, run);
    }
    sharedEntries.ifPresent(names -> annotations.put(SHARED_ENTRIES, String.join("\n", names)));
    return marked;
  }

  /** The merge patch after which an apply is sent, even if it is the same as the last. */
  static ObjectNode resending() {
    ObjectNode patch = Json.object();
    patch.withObject("/metadata/annotations").putNull(APPLY_DIGEST);
    return patch;
  }

  /** The merge patch that releases an object. */
  static ObjectNode removal() {
    ObjectNode patch = Json.object();
    patch.withObject("/metadata/labels").putNull(HUB).putNull(PLACEMENT);
    Stream.of(
            OWNER,
            OBJECT,
            ORIGIN,
            CONTENT,
            ASSIGNED,
            LAST_WRITE,
            LEFT_FIELDS,
            FINISH_FIRST,
            RUN,
            SHARED_ENTRIES,
            APPLY_DIGEST)
        .forEach(patch.withObject("/metadata/annotations")::putNull);
    return patch;
  }
}
