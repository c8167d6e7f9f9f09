package dev.lull.server;

import static com.google.common.base.Preconditions.checkArgument;

import dev.lull.model.Json;
import dev.lull.model.Kind;
import dev.lull.model.LabelSelector;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.databind.node.ObjectNode;

/**
 * Spells an operator's webhooks as Kubernetes objects. None has a {@code caBundle}, so applying
 * them again does not take it away.
 *
 * @param annotations for each object that needs a {@code caBundle}
 */
record WebhookManifests(
    Webhooks webhooks,
    WebhookEndpoint endpoint,
    WatchedNamespaces watched,
    Map<String, String> annotations) {
  private static final String NAME_LABEL = "app.kubernetes.io/name";

  /** Copies of the CRDs, then the Service and the configurations. */
  List<ObjectNode> with(List<ObjectNode> crds) {
    List<ObjectNode> copies = crds.stream().map(ObjectNode::deepCopy).toList();
    webhooks
        .converters()
        .forEach(
            (name, converter) ->
                crdOf(converter.kind(), converter.crdName(), copies)
                    .ifPresent(crd -> addConversion(crd, name, converter)));
    Map<Registration, ObjectNode> configurations = new LinkedHashMap<>();
    webhooks
        .admissions()
        .forEach(
            (name, webhook) ->
                configurations
                    .computeIfAbsent(
                        Registration.ofAdmission(webhook.handler().mutates(), endpoint.operator()),
                        registration -> labelled(annotated(registration.newManifest())))
                    .withArrayProperty("webhooks")
                    .add(entry(name, webhook, copies)));
    List<ObjectNode> all = new ArrayList<>(copies);
    if (endpoint.url() == null && !webhooks.isEmpty()) {
      all.add(service());
    }
    all.addAll(configurations.values());
    return all;
  }

  private void addConversion(ObjectNode crd, String name, Converter converter) {
    crd.at("/spec/versions")
        .forEach(version -> converter.requireReaches(version.path("name").asString()));
    ObjectNode webhook =
        annotated(crd)
            .withObjectProperty("spec")
            .putObject("conversion")
            .put("strategy", "Webhook")
            .putObject("webhook");
    webhook.putArray("conversionReviewVersions").add("v1");
    webhook.set("clientConfig", endpoint.clientConfig(name));
  }

  private ObjectNode entry(String name, AdmissionWebhook webhook, List<ObjectNode> crds) {
    ModelType<?> type = webhook.handler().type();
    Kind kind = type.kind();
    boolean isOwn = crdOf(kind, type.plural() + "." + kind.group(), crds).isPresent();
    ObjectNode entry = Json.object().put("name", name);
    entry.putArray("admissionReviewVersions").add("v1");
    entry.set("clientConfig", endpoint.clientConfig(name));
    ObjectNode rule = entry.putArray("rules").addObject();
    rule.putArray("apiGroups").add(kind.group());
    rule.putArray("apiVersions").add(kind.version());
    rule.putArray("resources").add(type.plural());
    webhook.operations().forEach(each -> rule.withArrayProperty("operations").add(each.name()));
    entry
        .put("failurePolicy", webhook.failurePolicy())
        .put("matchPolicy", "Equivalent")
        .put("sideEffects", "None")
        .put("timeoutSeconds", 10);
    select(entry, "namespaceSelector", namespaceSelector(kind, !isOwn && isBuiltIn(kind)));
    select(entry, "objectSelector", webhook.selector());
    return entry;
  }

  private LabelSelector namespaceSelector(Kind kind, boolean builtIn) {
    List<LabelSelector.Requirement> requirements = new ArrayList<>();
    if (!watched.all()) {
      // A selector must list a value, and no namespace's name has a dot.
      requirements.add(
          byName("In", watched.names().isEmpty() ? Set.of("none.invalid") : watched.names()));
    }
    if (builtIn) {
      // While no replica answers, the operator's own Pods and the cluster's must still be created.
      Set<String> spared =
          new TreeSet<>(List.of("kube-system", "kube-node-lease", endpoint.namespace()));
      checkArgument(
          watched.names().isEmpty() || !spared.containsAll(watched.names()),
          "The webhook for %s would never be called: it spares %s so as not to lock the operator"
              + " out, and no other namespace is watched. Give the operator a namespace of its own",
          kind,
          spared);
      requirements.add(byName("NotIn", spared));
    }
    return new LabelSelector(Map.of(), requirements);
  }

  private static LabelSelector.Requirement byName(String operator, Set<String> names) {
    return new LabelSelector.Requirement(WatchedNamespaces.LABEL, operator, List.copyOf(names));
  }

  private static void select(ObjectNode entry, String field, LabelSelector selector) {
    if (!selector.equals(LabelSelector.EVERYTHING)) {
      entry.set(field, Json.MAPPER.valueToTree(selector));
    }
  }

  private static boolean isBuiltIn(Kind kind) {
    return !kind.group().contains(".") || kind.group().endsWith(".k8s.io");
  }

  /** The kind's CRD, if it is among these. A webhook that disagrees with it would not be called. */
  private static Optional<ObjectNode> crdOf(Kind kind, String name, List<ObjectNode> crds) {
    Optional<ObjectNode> found =
        crds.stream()
            .filter(crd -> crd.at("/spec/group").asString("").equals(kind.group()))
            .filter(crd -> crd.at("/spec/names/kind").asString("").equals(kind.name()))
            .findFirst();
    found.ifPresent(
        crd ->
            checkArgument(
                crd.at("/metadata/name").asString("").equals(name)
                    && crd.at("/spec/versions")
                        .valueStream()
                        .anyMatch(each -> each.path("name").asString("").equals(kind.version())),
                "A webhook expects %s in a CRD called %s, but that kind's CRD has another name or"
                    + " lacks the version. Correct the class's plural or version",
                kind,
                name));
    return found;
  }

  private ObjectNode service() {
    ObjectNode service = Json.object().put("apiVersion", "v1").put("kind", "Service");
    service
        .putObject("metadata")
        .put("name", endpoint.service())
        .put("namespace", endpoint.namespace());
    ObjectNode spec = labelled(service).putObject("spec");
    spec.putObject("selector").put(NAME_LABEL, endpoint.operator());
    spec.putArray("ports")
        .addObject()
        .put("name", "https")
        .put("port", Operator.WEBHOOK_PORT)
        .put("targetPort", Operator.WEBHOOK_PORT);
    return service;
  }

  private ObjectNode labelled(ObjectNode manifest) {
    manifest.withObject("/metadata/labels").put(NAME_LABEL, endpoint.operator());
    return manifest;
  }

  private ObjectNode annotated(ObjectNode manifest) {
    annotations.forEach(
        (key, value) -> manifest.withObject("/metadata/annotations").put(key, value));
    return manifest;
  }
}
