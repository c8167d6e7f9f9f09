package dev.lull.agent.command;

import static com.google.common.base.Preconditions.checkArgument;

import dev.lull.agent.manifest.Manifest;
import dev.lull.agent.manifest.ManifestReader;
import dev.lull.controllers.fleet.api.FleetApi;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/** The placements and overrides among the manifests that {@code plan -f} names. */
final class PlanInput {
  private PlanInput() {}

  /** Reads and checks them. Other objects are passed over, with a warning. */
  static List<ObjectNode> read(List<String> names, String namespace, Console console)
      throws IOException {
    List<Manifest> manifests =
        new ManifestReader(console.in(), warning -> console.warn("%s", warning)).read(names);
    List<Manifest> planned = manifests.stream().filter(PlanInput::isPlanned).toList();
    checkArgument(
        !planned.isEmpty(),
        "There is no placement or override in %s; to plan it as a bundle, give a NAME",
        String.join(", ", names));
    for (Manifest manifest : planned) {
      check(manifest);
      if (!manifest.kind().startsWith("Cluster")) {
        giveNamespace(manifest, namespace);
      }
    }
    if (planned.size() < manifests.size()) {
      console.warn(
          "Only placements and overrides are read, and they select from the hub as it is now."
              + " Passed over: %s",
          manifests.stream()
              .filter(manifest -> !isPlanned(manifest))
              .map(Manifest::kind)
              .distinct()
              .collect(Collectors.joining(", ")));
    }
    return planned.stream().map(Manifest::object).toList();
  }

  private static void check(Manifest manifest) {
    manifest.check(
        manifest.name().matches("[a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?"),
        "metadata.name must be lower-case letters, digits, inner dots and hyphens");
    String apiVersion = FleetApi.GROUP + "/" + FleetApi.VERSION;
    manifest.check(manifest.apiVersion().equals(apiVersion), "apiVersion must be %s", apiVersion);
    Optional<String> fault = SchemaCheck.fault(manifest.object());
    manifest.check(fault.isEmpty(), "%s", fault.orElse(""));
  }

  private static void giveNamespace(Manifest manifest, String namespaceFlag) {
    String own = manifest.namespace();
    String name = own.isEmpty() ? manifest.name() : own + "/" + manifest.name();
    String namespace = ObjectNames.parse(name, namespaceFlag).namespace();
    manifest.check(!namespace.isEmpty(), "a %s needs a metadata.namespace, or -n", manifest.kind());
    manifest.object().withObjectProperty("metadata").put("namespace", namespace);
  }

  private static boolean isPlanned(Manifest manifest) {
    return manifest.kind().matches("(Cluster)?Resource(Placement|Override)");
  }
}
