package dev.lull.controllers.fleet.kinds;

import static dev.lull.controllers.fleet.kinds.Edits.removeIf;
import static dev.lull.controllers.fleet.kinds.Edits.removeValue;
import static dev.lull.controllers.fleet.kinds.Exclusions.generatedIf;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Services, and what leads traffic to them. */
final class NetworkKinds {
  private static final List<String> SERVICE_ALLOCATIONS =
      List.of("clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy", "healthCheckNodePort");
  private static final Set<String> SLICE_CONTROLLERS =
      Set.of("endpointslice-controller.k8s.io", "endpointslicemirroring-controller.k8s.io");

  static final Map<String, KindRules> RULES =
      Map.of(
          "Service",
          KindRules.in(Stage.WORKLOADS)
              .readingAuthors()
              .cleanedBy(NetworkKinds::cleanService)
              .normalizedBy(NetworkKinds::normalizeService)
              .judgedBy(NetworkKinds::service)
              .immutableAs("spec.clusterIPs[0]", NetworkKinds::changesAddress, "spec.clusterIP")
              .immutableIf(
                  NetworkKinds::staysLoadBalancer,
                  "spec.loadBalancerClass",
                  "spec.healthCheckNodePort")
              .replacedBy(NetworkKinds::replaceService),
          "Endpoints",
          KindRules.in(Stage.WORKLOADS)
              .excluding(
                  it -> generatedIf(managedBy(it, "endpoints").equals("endpoint-controller")))
              .availableAtOnce(),
          "EndpointSlice",
          KindRules.in(Stage.WORKLOADS)
              .excluding(
                  it -> generatedIf(SLICE_CONTROLLERS.contains(managedBy(it, "endpointslice"))))
              .availableAtOnce()
              .immutable("addressType"),
          "Ingress",
          KindRules.in(Stage.WORKLOADS).readingAuthors().cleanedBy(NetworkKinds::cleanIngress),
          "IngressClass",
          KindRules.in(Stage.CONFIGURATION).availableAtOnce().immutable("spec.controller"),
          "ServiceCIDR",
          KindRules.in(Stage.WORKLOADS)
              .immutable("spec.cidrs")
              .immutableInSomeReleases("spec.cidrs[0]")
              .replacedBy((wanted, live) -> Replacement.DESTRUCTIVE),
          "NetworkPolicy",
          KindRules.in(Stage.CONFIGURATION).availableAtOnce());

  private NetworkKinds() {}

  private static String managedBy(ObjectNode object, String domain) {
    return object.at("/metadata/labels").path(domain + ".kubernetes.io/managed-by").asString("");
  }

  private static void cleanService(ObjectNode service) {
    Authorship authorship = new Authorship(service);
    JsonNode spec = service.path("spec");
    for (String field : SERVICE_ALLOCATIONS) {
      boolean headless = field.equals("clusterIP") && isHeadless(service);
      removeIf(spec, field, !headless && !authorship.chosen(field));
    }
    spec.path("ports").forEach(port -> removeIf(port, "nodePort", !authorship.choseNodePort(port)));
  }

  private static void cleanIngress(ObjectNode ingress) {
    removeIf(
        ingress.path("spec"),
        "ingressClassName",
        new Authorship(ingress).injected("ingressClassName"));
  }

  /** An override of the type leaves behind what the hub defaulted for another. */
  private static void normalizeService(ObjectNode service) {
    JsonNode spec = service.path("spec");
    String type = spec.path("type").asString("");
    if (!type.equals("LoadBalancer")) {
      removeValue(spec, "allocateLoadBalancerNodePorts", "true");
    }
    if (!type.equals("LoadBalancer") && !type.equals("NodePort")) {
      removeValue(spec, "externalTrafficPolicy", "Cluster");
    }
    if (type.equals("ExternalName")) {
      removeValue(spec, "internalTrafficPolicy", "Cluster");
      removeValue(spec, "ipFamilyPolicy", "SingleStack");
    }
    removeIf(
        spec,
        "sessionAffinityConfig",
        !spec.path("sessionAffinity").asString("").equals("ClientIP"));
  }

  private static boolean isHeadless(ObjectNode service) {
    return service.at("/spec/clusterIP").asString("").equals("None");
  }

  private static boolean changesAddress(ObjectNode wanted, ObjectNode live) {
    return !wanted.at("/spec/clusterIP").equals(live.at("/spec/clusterIP"));
  }

  private static boolean staysLoadBalancer(ObjectNode wanted, ObjectNode live) {
    return Stream.of(wanted, live)
        .allMatch(it -> it.at("/spec/type").asString("").equals("LoadBalancer"));
  }

  /** Only creating a Service shows whether the address or port that it asks for is free. */
  private static Replacement replaceService(ObjectNode wanted, ObjectNode live) {
    boolean asksForAnother =
        Stream.of("/spec/clusterIP", "/spec/healthCheckNodePort")
            .filter(at -> !wanted.at(at).asString("None").equals("None"))
            .anyMatch(at -> !wanted.at(at).isMissingNode() && !wanted.at(at).equals(live.at(at)));
    return asksForAnother ? Replacement.DESTRUCTIVE : Replacement.PLAIN;
  }

  /** The server keeps a Service headless when an update merely leaves that out. */
  static boolean staysHeadless(ObjectNode wanted, ObjectNode live) {
    return Kinds.builtInName(wanted).equals("Service")
        && isHeadless(live)
        && wanted.at("/spec/clusterIP").isMissingNode()
        && !wanted.at("/spec/type").asString("").equals("ExternalName");
  }

  private static Availability service(ObjectNode live) {
    return switch (live.at("/spec/type").asString("")) {
      case "ExternalName" -> Availability.AVAILABLE;
      case "LoadBalancer" ->
          Availability.once(
              !live.at("/status/loadBalancer/ingress").isEmpty(),
              "Its load balancer has no ingress");
      default ->
          Availability.once(!live.at("/spec/clusterIP").asString("").isEmpty(), "It has no IP");
    };
  }
}
