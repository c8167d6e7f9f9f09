package dev.lull.reliability.oracle;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The hub's overrides. Each names one object, picks members by one label, and sets text or
 * withholds.
 */
final class Overrides {
  private final World world;
  private final List<ObjectNode> inOrder;

  Overrides(World world) {
    this.world = world;
    inOrder =
        world.objects().entrySet().stream()
            .filter(entry -> entry.getKey().isOverride())
            .sorted(
                Map.Entry.comparingByKey(
                    Comparator.comparing(Address::kind).thenComparing(Address::name)))
            .map(Map.Entry::getValue)
            .toList();
  }

  /** A hub object as a member should have it; empty if it is withheld. */
  Optional<ObjectNode> vary(ObjectNode original, String member) {
    List<JsonNode> rules =
        inOrder.stream()
            .filter(override -> covers(override, Address.of(World.HUB, original)))
            .flatMap(override -> override.at("/spec/policy/overrideRules").valueStream())
            .filter(rule -> isFor(rule, member))
            .toList();
    ObjectNode varied = rules.isEmpty() ? original : original.deepCopy();
    for (JsonNode rule : rules) {
      if (rule.path("overrideType").asString("").equals("Delete")) {
        return Optional.empty();
      }
      for (JsonNode patch : rule.path("jsonPatchOverrides")) {
        JsonPointer path = JsonPointer.compile(patch.path("path").asString());
        String value = patch.path("value").asString().replace("${MEMBER-CLUSTER-NAME}", member);
        varied.withObject(path.head()).put(path.last().getMatchingProperty(), value);
      }
    }
    return Optional.of(varied);
  }

  private static boolean covers(ObjectNode override, Address object) {
    String namespace = override.at("/metadata/namespace").asString("");
    JsonNode selector =
        override.at(
            namespace.isEmpty() ? "/spec/clusterResourceSelectors/0" : "/spec/resourceSelectors/0");
    Address named =
        new Address(
            World.HUB,
            selector.path("kind").asString(),
            namespace,
            selector.path("name").asString());
    return named.equals(object) || named.equals(object.ofNamespace());
  }

  private boolean isFor(JsonNode rule, String member) {
    JsonNode terms = rule.at("/clusterSelector/clusterSelectorTerms");
    String canary =
        world
            .find(new Address(World.HUB, "MemberCluster", "", member))
            .map(found -> found.at("/metadata/labels/canary").asString(""))
            .orElse("");
    return terms.isEmpty()
        || terms.findValuesAsString("kubernetes-fleet.io/member-name").contains(member)
        || terms.findValuesAsString("canary").contains(canary);
  }
}
