package dev.lull.controllers.fleet.sync;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import dev.lull.model.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * When new content was written to an object whose status names no generation, and what the object
 * was like just before. It is kept in a mark, so that it outlasts a restart.
 *
 * @param status a digest
 */
record LastWrite(Instant time, long generation, String status) {
  /** For a write to this object. One that is to be created has no generation and no status. */
  static LastWrite to(ObjectNode before, Instant now) {
    return new LastWrite(now.truncatedTo(ChronoUnit.MILLIS), generation(before), status(before));
  }

  static Optional<LastWrite> parse(String mark) {
    List<String> parts = Splitter.on(' ').splitToList(mark);
    Long millis = Longs.tryParse(parts.get(0));
    Long generation = parts.size() == 3 ? Longs.tryParse(parts.get(1)) : null;
    return millis == null || generation == null
        ? Optional.empty()
        : Optional.of(new LastWrite(Instant.ofEpochMilli(millis), generation, parts.get(2)));
  }

  String mark() {
    return time.toEpochMilli() + " " + generation + " " + status;
  }

  /**
   * Whether the write gave the object's controller something to do, and its status is as it was.
   */
  boolean isUnanswered(ObjectNode live) {
    return (generation(live) != generation || generation == 0) && status(live).equals(status);
  }

  private static long generation(ObjectNode object) {
    return object.at("/metadata/generation").asLong(0);
  }

  private static String status(ObjectNode object) {
    return Json.digest(object.has("status") ? object.path("status") : Json.object())
        .substring(0, 10);
  }
}
