package dev.lull.agent.page;

import dev.lull.agent.testing.TypedYaml;
import dev.lull.controllers.fleet.api.ClusterResourcePlacement;
import dev.lull.controllers.fleet.api.Decision;
import dev.lull.controllers.fleet.api.Difference;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.api.MemberPlacementStatus;
import dev.lull.controllers.fleet.api.MemberStatus;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.PlacementSpec;
import dev.lull.controllers.fleet.api.PlacementStatus;
import dev.lull.controllers.fleet.api.RolloutStatus;
import dev.lull.controllers.fleet.api.WorkloadStatus;
import dev.lull.model.Condition;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.Metadata;
import dev.lull.model.OwnerReference;
import dev.lull.model.RawObject;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/** Cached objects in states, and in numbers, that real clusters would take minutes to reach. */
public final class MadeUpFleet {
  static final ObjectId DEPLOYMENT = new ObjectId("apps", "v1", "Deployment", "shop", "web");
  static final String QUOTA = "exceeded quota: compute, requested: cpu=4";

  private static final Condition APPLIED = Condition.of("Applied", true, "Applied", "");
  private static final Condition AVAILABLE = Condition.of("Available", true, "Available", "");
  private static final long NEWEST = 3;

  private MadeUpFleet() {}

  /** Three members and three placements, with a failure, drift and an outage. */
  public static Stream<RawObject> small() {
    return Stream.of(
        member("east"),
        member("west"),
        unreachable("north", "Connection refused"),
        placement("", "base", List.of(ready("east"), ready("west"))),
        placement("", "shop", List.of(ready("east"), ready("north"), failed("west", QUOTA))),
        placement(
            "shop",
            "web",
            List.of(
                drifted(
                    "east",
                    new Difference("/spec/replicas", "2", "5"),
                    new Difference("/spec/paused", null, "true"),
                    new Difference("/data/password", null, null)),
                behind("west"))));
  }

  /** All is ready, but app-070 has failed on site-080 and app-012 has drifted on site-005. */
  public static Stream<RawObject> large(int placements, int members) {
    List<String> sites = IntStream.range(0, members).mapToObj("site-%03d"::formatted).toList();
    return Stream.concat(
        sites.stream().map(MadeUpFleet::member),
        IntStream.range(0, placements)
            .mapToObj("app-%03d"::formatted)
            .map(app -> placement("", app, sites.stream().map(site -> entry(app, site)).toList())));
  }

  private static MemberPlacementStatus entry(String app, String site) {
    return switch (app + " " + site) {
      case "app-070 site-080" -> failed(site, QUOTA);
      case "app-012 site-005" -> drifted(site, new Difference("/spec/replicas", "2", "5"));
      default -> ready(site);
    };
  }

  static RawObject member(String name) {
    return member(name, Condition.of("Ready", true, "Connected", ""));
  }

  static RawObject unreachable(String name, String why) {
    return member(name, Condition.of("Ready", false, "Unreachable", why));
  }

  private static RawObject member(String name, Condition ready) {
    return raw(
        "MemberCluster",
        new MemberCluster(
            Metadata.named(name)
                .withLabels(Map.of("env", "prod"))
                .withAnnotations(Map.of("note", "for no page")),
            new MemberCluster.Spec("Push", new MemberCluster.SecretReference(name, ""), null, null),
            new MemberStatus(List.of(ready), "v1.34.3", "", null, null, 0)));
  }

  static RawObject placement(String namespace, String name, List<MemberPlacementStatus> entries) {
    int picked = entries.size();
    int ready = (int) entries.stream().filter(each -> each.conditions().get(0).holds()).count();
    return raw(
        namespace.isEmpty() ? "ClusterResourcePlacement" : "ResourcePlacement",
        new ClusterResourcePlacement(
            Metadata.named(namespace, name),
            Json.MAPPER.treeToValue(Json.object(), PlacementSpec.class),
            new PlacementStatus(
                0,
                List.of(
                    ready == picked
                        ? Condition.of("Ready", true, "Ready", "")
                        : Condition.of("Ready", false, "ApplyFailed", "Not applied everywhere")),
                NEWEST,
                new RolloutStatus(
                    ready == picked
                        ? RolloutStatus.Phase.Complete
                        : RolloutStatus.Phase.Progressing,
                    NEWEST,
                    0,
                    false,
                    "",
                    null,
                    "",
                    null),
                null,
                new PlacementStatus.Totals(4, picked, 0, picked, picked, ready),
                List.of(DEPLOYMENT),
                null,
                null,
                entries.stream()
                    .map(each -> new Decision(each.clusterName(), true, "Picked", "It matches"))
                    .toList(),
                entries)));
  }

  /** The placement web, whose revision 3 has passed the canary and waits for an approval. */
  public static RawObject staged(String stage) {
    ObjectNode web = placement("", "web", List.of(ready("east"), behind("west"))).tree();
    ObjectNode status = web.withObjectProperty("status");
    status.setAll(
        (ObjectNode)
            TypedYaml.documents(
                    """
            conditions: [{type: Ready, status: 'False', reason: AwaitingApproval, message: Revision 3 waits for an approval}]
            rollout:
              phase: AwaitingApproval
              revision: 3
              command: lull rollout approve web
              stages:
              - {name: canary, phase: AwaitingApproval, clusters: [east], total: 1, updated: 1, approvalRequest: web-3-after-canary}
              - {phase: Pending, clusters: [west], total: 1}
            history:
            - {revision: 1, released: true}
            - {revision: 2, released: true, created: '2026-01-02T03:04:05Z'}
            - {revision: 3, created: '2026-01-03T03:04:05Z'}
            decisions: [{clusterName: north, picked: false, message: It has the taint gpu}]
            """)
                .get(0));
    ((ObjectNode) status.at("/rollout/stages/1")).put("name", stage);
    return raw("ClusterResourcePlacement", web);
  }

  static MemberPlacementStatus ready(String member) {
    return holding(member, NEWEST);
  }

  static MemberPlacementStatus behind(String member) {
    return holding(member, NEWEST - 1);
  }

  private static MemberPlacementStatus holding(String member, long revision) {
    return new MemberPlacementStatus(
        member,
        revision,
        null,
        List.of(APPLIED, AVAILABLE),
        null,
        0,
        null,
        0,
        null,
        0,
        List.of(),
        0,
        List.of(new WorkloadStatus(DEPLOYMENT, 2, 2, 2, "")),
        1,
        null,
        0);
  }

  /** Status lists one of its three failures. */
  static MemberPlacementStatus failed(String member, String why) {
    List<Condition> conditions = List.of(Condition.of("Applied", false, "ApplyFailed", why));
    List<MemberPlacementStatus.Failed> failures =
        List.of(new MemberPlacementStatus.Failed(DEPLOYMENT, "Forbidden", why));
    return new MemberPlacementStatus(
        member,
        NEWEST,
        null,
        conditions,
        failures,
        3,
        null,
        0,
        null,
        0,
        List.of(),
        0,
        List.of(new WorkloadStatus(DEPLOYMENT, 3, 2, 1, "Not every replica is updated")),
        1,
        null,
        0);
  }

  static MemberPlacementStatus drifted(String member, Difference... differences) {
    List<MemberPlacementStatus.Differing> drift =
        List.of(
            new MemberPlacementStatus.Differing(
                DEPLOYMENT, List.of(differences), differences.length));
    return new MemberPlacementStatus(
        member,
        NEWEST,
        null,
        List.of(APPLIED, AVAILABLE),
        null,
        0,
        drift,
        1,
        null,
        0,
        List.of(),
        0,
        null,
        0,
        null,
        0);
  }

  public static RawObject raw(String kind, Object object) {
    ObjectNode tree = Json.MAPPER.valueToTree(object);
    Key key =
        Key.of(tree.at("/metadata/namespace").asString(""), tree.at("/metadata/name").asString());
    return new Cached(
        new Kind("fleet.lull.dev", "v1", kind),
        key,
        key.name(),
        key.namespace(),
        kind + key,
        Integer.toString(tree.hashCode()),
        0,
        Map.of(),
        List.of(),
        false,
        tree);
  }

  private record Cached(
      Kind kind,
      Key key,
      String name,
      String namespace,
      String uid,
      String resourceVersion,
      long generation,
      Map<String, String> labels,
      List<OwnerReference> owners,
      boolean terminating,
      ObjectNode tree)
      implements RawObject {
    @Override
    public <T> T as(Class<T> type) {
      try {
        return Json.MAPPER.treeToValue(tree, type);
      } catch (JacksonException e) {
        throw new IllegalArgumentException(e);
      }
    }
  }
}
