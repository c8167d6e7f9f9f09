package dev.lull.controllers.fleet.mirror;

import dev.lull.controllers.fleet.model.MemberReport;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Turns an object's status on a member into the status write for its original on the hub. */
final class MirroredStatus {
  private static final String GENERATION = "observedGeneration";
  private static final String CONDITIONS = "conditions";
  private static final String COLLISIONS = "collisionCount";

  private MirroredStatus() {}

  /**
   * The member's status, with the hub's generation in place of the member's own: that of the
   * original if the status describes it, and else the one before.
   *
   * @param current whether the member has been given the original as it is now
   */
  static ObjectNode of(MemberReport.ObjectStatus member, long hubGeneration, boolean current) {
    ObjectNode status = member.status().deepCopy();
    Stream.concat(Stream.of(status), status.path(CONDITIONS).valueStream())
        .filter(part -> part.has(GENERATION))
        .forEach(
            part -> {
              boolean observed = current && part.path(GENERATION).asLong(0) >= member.generation();
              ((ObjectNode) part)
                  .put(GENERATION, observed ? hubGeneration : Math.max(0, hubGeneration - 1));
            });
    return status;
  }

  /**
   * A status write merges, so this names whatever the stored status has and the wanted one lacks.
   */
  static ObjectNode replacing(JsonNode stored, ObjectNode wanted) {
    ObjectNode write = wanted.deepCopy();
    clearRest(stored, write);
    // The server never lets a workload's count fall, and another member's may be lower.
    if (stored.path(COLLISIONS).asInt(-1) > wanted.path(COLLISIONS).asInt(-1)) {
      write.remove(COLLISIONS);
    }
    for (JsonNode condition : stored.path(CONDITIONS)) {
      JsonNode type = condition.path("type");
      if (type.isString()
          && wanted
              .path(CONDITIONS)
              .valueStream()
              .noneMatch(each -> each.path("type").equals(type))) {
        if (!write.path(CONDITIONS).isArray()) {
          write.putArray(CONDITIONS);
        }
        write.withArrayProperty(CONDITIONS).addObject().set("type", type);
      }
    }
    return write;
  }

  private static void clearRest(JsonNode stored, ObjectNode write) {
    stored.forEachEntry(
        (field, value) -> {
          if (!write.has(field)) {
            write.putNull(field);
          } else if (write.get(field) instanceof ObjectNode inner) {
            clearRest(value, inner);
          }
        });
  }
}
