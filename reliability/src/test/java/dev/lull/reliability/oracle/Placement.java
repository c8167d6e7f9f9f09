package dev.lull.reliability.oracle;

import static dev.lull.reliability.oracle.World.HUB;
import static dev.lull.reliability.oracle.World.MEMBERS;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What a placement of either kind asks for. */
record Placement(ObjectNode object) {
  /** Those that are not being deleted. */
  static List<Placement> in(World world) {
    return world.objects().keySet().stream()
        .filter(address -> address.isPlacement() && world.has(address))
        .map(address -> new Placement(world.objects().get(address)))
        .toList();
  }

  Address address() {
    return Address.of(HUB, object);
  }

  /** Whether the choice of members is the scheduler's. */
  boolean picksFreely() {
    return policy().has("numberOfClusters");
  }

  int target() {
    return picksFreely() ? policy().path("numberOfClusters").asInt() : eligible().size();
  }

  /** The members that its policy allows. */
  List<String> eligible() {
    return policy().has("clusterNames")
        ? policy().path("clusterNames").valueStream().map(JsonNode::asString).toList()
        : MEMBERS;
  }

  /** The members that should hold it. Where the scheduler chooses, status says which. */
  List<String> picks() {
    return picksFreely() ? reportedPicks() : eligible();
  }

  /** The members that its status says are picked. */
  List<String> reportedPicks() {
    return object
        .at("/status/decisions")
        .valueStream()
        .filter(decision -> decision.path("picked").asBoolean(false))
        .map(decision -> decision.path("clusterName").asString())
        .toList();
  }

  /** In a run, a placement has a bundle or selectors, and never both. */
  boolean isBundle() {
    return selectors().isEmpty();
  }

  boolean isStaged() {
    return object.at("/spec/strategy").has("stagedUpdateStrategyName");
  }

  /** Whether a member's copy is what it wants there. */
  boolean isMetBy(ObjectNode copy, ObjectNode wanted) {
    return isBundle()
        ? Payload.hasManifest(copy, wanted)
        : Payload.of(copy).equals(Payload.of(wanted));
  }

  int budget(String name) {
    return object.at("/spec/strategy/rollingUpdate/" + name).asInt();
  }

  boolean abandons() {
    return object
        .at("/spec/strategy/deleteStrategy/propagationPolicy")
        .asString("")
        .equals("Abandon");
  }

  boolean cascades() {
    return object.at("/spec/strategy/deleteStrategy/cascade").asBoolean(false);
  }

  boolean alwaysTakesOver() {
    return object.at("/spec/strategy/applyStrategy/whenToTakeOver").asString("").equals("Always");
  }

  /** Whether a selector fits this object, on whichever cluster it is. */
  boolean selects(JsonNode candidate) {
    Address found = Address.of(HUB, candidate);
    if (isBundle()) {
      return manifests()
          .map(manifest -> Address.of(HUB, manifest))
          .anyMatch(it -> it.equals(found) || it.equals(found.ofNamespace()));
    }
    return selectors().stream()
        .anyMatch(
            selector ->
                (found.namespace().equals(address().namespace()) && fits(selector, candidate))
                    || (selector.path("kind").asString().equals(Address.NAMESPACE)
                        && selector.path("name").asString().equals(found.namespace())
                        && !selector.path("selectionScope").asString("").equals("NamespaceOnly")));
  }

  /** Whether everything that it selects by name exists. */
  boolean findsAll(World world) {
    return selectors().stream()
        .filter(selector -> selector.has("name"))
        .allMatch(
            selector ->
                world.has(
                    new Address(
                        HUB,
                        selector.path("kind").asString(),
                        address().namespace(),
                        selector.path("name").asString())));
  }

  /** The objects that these members should have of it, with their overrides. */
  Map<Address, ObjectNode> wanted(World world, List<String> members) {
    Map<Address, ObjectNode> wanted = new HashMap<>();
    if (isBundle()) {
      manifests().forEach(it -> members.forEach(member -> wanted.put(Address.of(member, it), it)));
      return wanted;
    }
    Overrides overrides = new Overrides(world);
    world
        .objects()
        .forEach(
            (address, original) -> {
              if (address.isOnHub()
                  && world.has(address)
                  && (address.namespace().isEmpty() || world.has(address.ofNamespace()))
                  && !address.isPlacement()
                  && !address.isOverride()
                  && selects(original)) {
                for (String member : members) {
                  overrides
                      .vary(original, member)
                      .ifPresent(it -> wanted.put(address.on(member), it));
                }
              }
            });
    return wanted;
  }

  private static boolean fits(JsonNode selector, JsonNode candidate) {
    return selector.path("kind").equals(candidate.path("kind"))
        && (!selector.has("name") || selector.path("name").equals(candidate.at("/metadata/name")))
        && candidate
            .at("/metadata/labels")
            .properties()
            .containsAll(selector.at("/labelSelector/matchLabels").properties());
  }

  private Stream<ObjectNode> manifests() {
    return object.path(World.MANIFESTS).valueStream().map(ObjectNode.class::cast);
  }

  private List<JsonNode> selectors() {
    return object.at("/spec/resourceSelectors").valueStream().toList();
  }

  private JsonNode policy() {
    return object.at("/spec/policy");
  }
}
