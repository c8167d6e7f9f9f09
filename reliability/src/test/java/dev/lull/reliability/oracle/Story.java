package dev.lull.reliability.oracle;

import static dev.lull.reliability.oracle.World.HUB;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/**
 * A made-up history. It begins with the namespace {@code shop}, its ConfigMap {@code prices} and
 * its Deployment {@code app}, settled on some members.
 */
final class Story {
  static final String PRICES =
      "{kind: ConfigMap, metadata: {namespace: shop, name: prices}, data: {tea: '1'}}";
  static final String SHOP = "{kind: Namespace, metadata: {name: shop}}";
  static final String APP =
      """
      kind: Deployment
      metadata: {namespace: shop, name: app, generation: 1}
      spec: {replicas: 2}
      status: {observedGeneration: 1, availableReplicas: 2}
      """;
  static final String PLACEMENT =
      """
      kind: ClusterResourcePlacement
      metadata: {name: shop}
      spec:
        resourceSelectors: [{kind: Namespace, name: shop}]
        strategy: {rollingUpdate: {maxUnavailable: 1, maxSurge: 1}}
      """;
  static final String READY =
      """
      metadata: {generation: 1}
      status:
        conditions: [{type: Ready, status: "True", observedGeneration: 1}]
        decisions: [{clusterName: east, picked: true}, {clusterName: west, picked: true}]
      """;
  static final String MARKED = "metadata: {labels: {fleet.lull.dev/hub: hub}}";

  private static final YAMLMapper YAML = new YAMLMapper();

  private final World start = new World();
  private final List<Change> changes = new ArrayList<>();

  /**
   * Settles the scene.
   *
   * @param placement what is merged into {@link #PLACEMENT}
   */
  Story(String placement, List<String> holders) {
    put(HUB, PLACEMENT, placement);
    for (String object : List.of(SHOP, PRICES, APP)) {
      put(HUB, object);
      holders.forEach(member -> put(member, object, MARKED));
    }
    changes.forEach(start::apply);
    changes.clear();
  }

  static Story everywhere() {
    return new Story("{}", World.MEMBERS);
  }

  static String signed(Hand deed) {
    return "metadata: {annotations: {%s: x}}".formatted(deed.annotation());
  }

  static String member(String name) {
    return "{kind: MemberCluster, metadata: {name: %s}}".formatted(name);
  }

  /** Begins with {@code shop} as a bundle on every member, and none of it on the hub. */
  static Story bundled() {
    Story story = everywhere();
    List.of(SHOP, PRICES, APP).forEach(object -> story.remove(HUB, object));
    story.put(HUB, bundle(SHOP, PRICES, APP));
    story.changes.forEach(story.start::apply);
    story.changes.clear();
    return story;
  }

  /** The placement, with these manifests in place of selectors. */
  static String bundle(String... manifests) {
    ObjectNode placement = (ObjectNode) YAML.readTree(PLACEMENT);
    placement.withObjectProperty("spec").remove("resourceSelectors");
    for (String manifest : manifests) {
      placement.withArrayProperty(World.MANIFESTS).add(YAML.readTree(manifest));
    }
    return placement.toString();
  }

  /** Lets the last change have followed so many of those that come next. */
  Story perhapsAfter(int next) {
    changes.add(changes.remove(changes.size() - 1).withHorizon(changes.size() + 1L + next));
    return this;
  }

  Story restore(Consumer<Story> difference) {
    changes.add(Change.restore(changes.size() + 1, false));
    difference.accept(this);
    changes.add(Change.restore(changes.size() + 1, true));
    return this;
  }

  /** Stores the object that these parts make when they are merged. */
  Story put(String cluster, String... parts) {
    return add(cluster, false, parts);
  }

  Story remove(String cluster, String... parts) {
    return add(cluster, true, parts);
  }

  History history() {
    return new History(start, List.copyOf(changes));
  }

  private Story add(String cluster, boolean removed, String... parts) {
    ObjectNode object = YAML.createObjectNode();
    for (String part : parts) {
      object = YAML.readerForUpdating(object).readValue(part);
    }
    changes.add(new Change(changes.size() + 1, cluster, object, removed));
    return this;
  }
}
