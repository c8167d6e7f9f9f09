package dev.lull.controllers.fleet.kinds;

import static dev.lull.controllers.fleet.kinds.Edits.removeIf;
import static dev.lull.controllers.fleet.kinds.Exclusions.generatedIf;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The kinds that extend the API server. */
final class ExtensionKinds {
  static final String OPENSHIFT_INJECTION = "service.beta.openshift.io/inject-cabundle";

  /** No CA: nothing, or the line break that generated manifests have in its place. */
  private static final Set<String> NO_CA = Set.of("", "Cg==");

  /** The keywords of a schema that the server does not store when they are false or empty. */
  private static final List<String> OMITTED_KEYWORDS =
      List.of(
          "allOf",
          "anyOf",
          "description",
          "enum",
          "exclusiveMaximum",
          "exclusiveMinimum",
          "format",
          "nullable",
          "oneOf",
          "pattern",
          "properties",
          "required",
          "title",
          "type",
          "uniqueItems",
          "x-kubernetes-embedded-resource",
          "x-kubernetes-int-or-string",
          "x-kubernetes-list-map-keys",
          "x-kubernetes-validations");

  static final Map<String, KindRules> RULES =
      Map.of(
          "CustomResourceDefinition",
          trusting(
                  Stage.CONFIGURATION,
                  it -> Stream.of(it.at("/spec/conversion/webhook/clientConfig")))
              .normalizedBy(ExtensionKinds::normalizeDefinition)
              .holdingData()
              .judgedBy(ExtensionKinds::definition)
              .immutable("spec.scope", "spec.names.kind"),
          "APIService",
          trusting(Stage.INTERCEPTORS, it -> Stream.of(it.path("spec")))
              .excluding(
                  it ->
                      generatedIf(
                          it.at("/metadata/labels")
                              .has("kube-aggregator.kubernetes.io/automanaged")))
              .judgedBy(ExtensionKinds::apiService),
          "MutatingWebhookConfiguration",
          webhooks(),
          "ValidatingWebhookConfiguration",
          webhooks());

  private ExtensionKinds() {}

  private static KindRules webhooks() {
    return trusting(Stage.INTERCEPTORS, ExtensionKinds::clients).judgedBy(ExtensionKinds::webhook);
  }

  private static Stream<JsonNode> clients(ObjectNode configuration) {
    return configuration.path("webhooks").valueStream().map(hook -> hook.path("clientConfig"));
  }

  /** For a kind with a {@code caBundle} in each of these places. */
  private static KindRules trusting(Stage stage, Function<ObjectNode, Stream<JsonNode>> holders) {
    Consumer<ObjectNode> dropCa =
        object ->
            holders
                .apply(object)
                .forEach(it -> removeIf(it, "caBundle", asksForCa(object) || lacksCa(it)));
    return KindRules.in(stage).cleanedBy(dropCa).normalizedBy(dropCa);
  }

  /** cert-manager and OpenShift inject each cluster's own CA where an annotation asks for it. */
  private static boolean asksForCa(ObjectNode object) {
    return object.at("/metadata/annotations").propertyNames().stream()
        .anyMatch(
            key -> key.startsWith("cert-manager.io/inject-") || key.equals(OPENSHIFT_INJECTION));
  }

  private static boolean lacksCa(JsonNode holder) {
    return NO_CA.contains(holder.path("caBundle").asString(""));
  }

  private static void normalizeDefinition(ObjectNode definition) {
    for (JsonNode version : definition.at("/spec/versions")) {
      version
          .path("additionalPrinterColumns")
          .forEach(column -> Edits.removeValue(column, "priority", "0"));
      normalizeSchema(version.at("/schema/openAPIV3Schema"));
    }
  }

  private static void normalizeSchema(JsonNode schema) {
    if (!schema.isObject()) {
      return;
    }
    for (String keyword : OMITTED_KEYWORDS) {
      JsonNode value = schema.path(keyword);
      removeIf(
          schema,
          keyword,
          value.isBoolean() ? !value.asBoolean() : value.isEmpty() && value.asString("").isEmpty());
    }
    Stream.concat(
            Stream.of("items", "additionalProperties", "not").map(schema::path),
            Stream.of("properties", "allOf", "anyOf", "oneOf")
                .flatMap(it -> schema.path(it).valueStream()))
        .forEach(ExtensionKinds::normalizeSchema);
  }

  private static Availability definition(ObjectNode live) {
    JsonNode names = Availability.condition(live, "NamesAccepted");
    return names.path("status").asString("").equals("False")
        ? Availability.failed(Availability.describe(names))
        : Availability.once(
            Availability.holds(Availability.condition(live, "Established")),
            "It is not established");
  }

  private static Availability apiService(ObjectNode live) {
    JsonNode available = Availability.condition(live, "Available");
    return Availability.once(
        Availability.holds(available),
        available.isMissingNode()
            ? "It has not been checked yet"
            : Availability.describe(available));
  }

  /** The workload that serves it is judged on its own. */
  private static Availability webhook(ObjectNode live) {
    return Availability.once(
        !asksForCa(live) || clients(live).noneMatch(ExtensionKinds::lacksCa),
        "Its CA has not been injected");
  }
}
