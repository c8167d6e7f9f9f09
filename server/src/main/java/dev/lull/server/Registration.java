package dev.lull.server;

import dev.lull.RbacRule;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A webhook configuration or CRD, which tells the API server where to call and whom to trust. */
record Registration(Kind kind, String name) {
  private static final Kind CRD = Kind.of("apiextensions.k8s.io/v1", "CustomResourceDefinition");

  static Registration ofAdmission(boolean mutating, String name) {
    String kind = (mutating ? "Mutating" : "Validating") + "WebhookConfiguration";
    return new Registration(Kind.of("admissionregistration.k8s.io/v1", kind), name);
  }

  static Registration ofCrd(String name) {
    return new Registration(CRD, name);
  }

  RbacRule rule() {
    return RbacRule.of(kind.group(), plural(), "get", "list", "watch", "patch").named(name);
  }

  String path() {
    return "/apis/" + kind.apiVersion() + "/" + plural() + "/" + name;
  }

  /** The object's own nodes that have a {@code clientConfig}, to read or change. */
  List<JsonNode> webhooks(ObjectNode object) {
    Stream<JsonNode> webhooks =
        kind.equals(CRD)
            ? Stream.of(object.at("/spec/conversion/webhook"))
            : object.path("webhooks").valueStream();
    return webhooks.filter(webhook -> webhook.path("clientConfig").isObject()).toList();
  }

  ObjectNode newManifest() {
    ObjectNode manifest =
        Json.object().put("apiVersion", kind.apiVersion()).put("kind", kind.name());
    manifest.putObject("metadata").put("name", name);
    return manifest;
  }

  @Override
  public String toString() {
    return kind.name() + " " + name;
  }

  private String plural() {
    return kind.name().toLowerCase(Locale.ROOT) + "s";
  }
}
