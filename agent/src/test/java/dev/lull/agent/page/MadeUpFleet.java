package dev.lull.agent.page;

import dev.lull.controllers.fleet.api.ClusterResourcePlacement;
import dev.lull.controllers.fleet.api.Decision;
import dev.lull.controllers.fleet.api.Difference;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.api.MemberPlacementStatus;
import dev.lull.controllers.fleet.api.MemberStatus;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.PlacementStatus;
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
final class MadeUpFleet {
  static final ObjectId DEPLOYMENT = new ObjectId("apps", "v1", "Deployment", "shop", "web");
  static final String QUOTA = "exceeded quota: compute, requested: cpu=4";

  private static final Condition APPLIED = Condition.of("Applied", true, "Applied", "");
  private static final Condition AVAILABLE = Condition.of("Available", true, "Available", "");
  private static final long NEWEST = 3;

  private MadeUpFleet() {}

  /** Three members and three placements, with a failure, drift and an outage. */
  static Stream<RawObject> small() {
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
  static Stream<RawObject> large(int placements, int members) {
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
            new MemberCluster.Spec(new MemberCluster.SecretReference(name, ""), null, null),
            new MemberStatus(List.of(ready), "v1.34.3", "", null, null, 0)));
  }

  static RawObject placement(String namespace, String name, List<MemberPlacementStatus> entries) {
    int picked = entries.size();
    int ready = (int) entries.stream().filter(each -> each.conditions().get(0).holds()).count();
    return raw(
        namespace.isEmpty() ? "ClusterResourcePlacement" : "ResourcePlacement",
        new ClusterResourcePlacement(
            Metadata.named(namespace, name),
            null,
            new PlacementStatus(
                0,
                List.of(
                    ready == picked
                        ? Condition.of("Ready", true, "Ready", "")
                        : Condition.of("Ready", false, "ApplyFailed", "Not applied everywhere")),
                NEWEST,
                null,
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
        0);
  }

  /** Status lists one of its three failures. */
  static MemberPlacementStatus failed(String member, String why) {
    List<Condition> conditions = List.of(Condition.of("Applied", false, "ApplyFailed", why));
    List<MemberPlacementStatus.Failed> failures =
        List.of(new MemberPlacementStatus.Failed(DEPLOYMENT, "Forbidden", why));
    return new MemberPlacementStatus(
        member, NEWEST, null, conditions, failures, 3, null, 0, null, 0, List.of(), 0);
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
        0);
  }

  static RawObject raw(String kind, Object object) {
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
