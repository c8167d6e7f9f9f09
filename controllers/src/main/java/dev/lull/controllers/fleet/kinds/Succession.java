package dev.lull.controllers.fleet.kinds;

import dev.lull.model.ApiException;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Helps to ask a member whether it would admit an object in place of one that still exists. What
 * the old one holds is freed by its deletion, so it must not count against the new one.
 */
public final class Succession {
  /** The API server's words for a quota that is used up, and not overdrawn. */
  private static final Pattern FULL_QUOTA =
      Pattern.compile(
          "\\S+ \"[^\"]+\" is forbidden: exceeded quota: \\S+ requested: \\S+ used: (\\S+), limited: \\1");

  /** Quotas weigh these by their spec, and every other kind but Service by number alone. */
  private static final Set<String> WEIGHED =
      Set.of("Pod", "PersistentVolumeClaim", "ResourceClaim");

  private Succession() {}

  /**
   * A copy of the successor without what only one object at a time may have, and the old one has.
   */
  public static ObjectNode beside(ObjectNode successor, ObjectNode old) {
    ObjectNode copy = successor.deepCopy();
    String kind = Kinds.builtInName(old);
    if (kind.equals("PriorityClass") && old.path("globalDefault").asBoolean(false)) {
      copy.remove("globalDefault");
    }
    if (kind.equals("Service") && copy.path("spec") instanceof ObjectNode spec) {
      removeIfHeld(spec, "healthCheckNodePort", old);
      spec.path("ports").forEach(port -> removeIfHeld(port, "nodePort", old));
    }
    return copy;
  }

  private static void removeIfHeld(JsonNode parent, String field, ObjectNode service) {
    int port = parent.path(field).asInt(0);
    boolean held =
        service.at("/spec/healthCheckNodePort").asInt(0) == port
            || service
                .at("/spec/ports")
                .valueStream()
                .anyMatch(it -> it.path("nodePort").asInt(0) == port);
    if (held && parent instanceof ObjectNode fields) {
      fields.remove(field);
    }
  }

  /**
   * Whether the only objection is a full quota, in which the old object will make room. Quotas are
   * checked last, so every other check has passed.
   */
  public static boolean fitsOnceGone(ApiException refusal, ObjectNode successor, ObjectNode old) {
    String kind = Kinds.builtInName(old);
    boolean needsNoMore =
        kind.equals("Service")
            ? type(successor).equals(type(old))
                && successor.at("/spec/ports").size() <= old.at("/spec/ports").size()
            : !WEIGHED.contains(kind);
    return needsNoMore && FULL_QUOTA.matcher("" + refusal.getMessage()).matches();
  }

  private static String type(ObjectNode service) {
    return service.at("/spec/type").asString("ClusterIP");
  }
}
