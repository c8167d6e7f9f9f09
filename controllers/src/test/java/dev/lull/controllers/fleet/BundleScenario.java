package dev.lull.controllers.fleet;

import static dev.lull.controllers.fleet.api.Manifests.tree;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.Manager;
import dev.lull.controllers.fleet.bundle.BundleRequest;
import dev.lull.controllers.fleet.bundle.BundleWriter;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.plan.Plan;
import dev.lull.testkit.Kubeconfig;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Gives the test's placement bundles, as {@code lull apply} does. */
abstract class BundleScenario extends FleetScenario {
  final Placed placed = new Placed(hub, "ClusterResourcePlacement", namespace);

  @CanIgnoreReturnValue
  final BundleWriter.Applied apply(String... manifests) throws InterruptedException {
    return apply(hub.cluster().kubeconfig(), manifests);
  }

  @CanIgnoreReturnValue
  final BundleWriter.Applied apply(Kubeconfig access, String... manifests)
      throws InterruptedException {
    return apply(access, new Agent.Settings().build(), manifests);
  }

  final BundleWriter.Applied apply(Kubeconfig access, FleetSettings settings, String... manifests)
      throws InterruptedException {
    try (Manager manager = Agent.builder(backend, access).start()) {
      return Fleet.apply(manager.cluster(), settings, request(manifests), warning -> {});
    }
  }

  final Plan plan(String... manifests) throws InterruptedException {
    try (Manager manager = Agent.builder(backend, hub.cluster().kubeconfig()).start()) {
      FleetSettings settings = new Agent.Settings().build();
      return Fleet.plan(manager.cluster(), settings, request(manifests), warning -> {}).get(0);
    }
  }

  private BundleRequest request(String... manifests) {
    List<BundleRequest.Document> documents =
        Stream.of(manifests)
            .map(yaml -> new BundleRequest.Document("input", tree(yaml.replace("$NS", namespace))))
            .toList();
    return new BundleRequest(
        namespace, documents, namespace, true, Set.of(), Optional.empty(), Optional.empty());
  }

  final List<String> bundleSecrets() {
    return system.list("Secret").stream()
        .filter(
            secret ->
                secret
                    .at("/metadata/annotations/fleet.lull.dev~1bundle-of")
                    .asString("")
                    .equals(namespace))
        .map(secret -> secret.at("/metadata/name").asString())
        .toList();
  }
}
