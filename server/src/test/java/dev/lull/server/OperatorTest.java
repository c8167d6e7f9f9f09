package dev.lull.server;

import static dev.lull.server.Yaml.tree;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.common.io.Resources;
import dev.lull.RbacRule;
import dev.lull.model.LabelSelector;
import dev.lull.server.Admission.Operation;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What an operator says of itself, with no cluster. */
class OperatorTest {
  private static final AdmissionWebhook PODS = Webhook.validating(Pod.class, (pod, any) -> {});

  static ObjectNode crd() throws IOException {
    return tree(Resources.toString(Resources.getResource("sites-crd.yaml"), UTF_8));
  }

  @Test
  void takesItsNamespacesAndAddressesFromTheEnvironment() {
    Operator laptop = new Operator("web", Map.of());
    Operator pod =
        new Operator(
            "web",
            Map.of(
                "KUBERNETES_SERVICE_HOST",
                "x",
                "POD_NAMESPACE",
                "own",
                "WATCH_NAMESPACES",
                "a, b"));

    assertThat(laptop.namespace()).isEqualTo("web");
    assertThat(laptop.defaultAddress(1).getAddress().isLoopbackAddress()).isTrue();
    assertThat(pod.defaultAddress(1).getAddress().isAnyLocalAddress()).isTrue();
    assertThat(pod.add(new Sites()).rbacRules())
        .extracting(rule -> rule.namespace() + " " + rule.resource())
        .contains("a sites", "b sites", "own leases")
        .noneMatch(rule -> rule.startsWith(" ") || rule.contains("secrets"));
  }

  @Test
  void rightsForCertificatesAreLimitedByName() {
    List<RbacRule> withFiles = Sites.operator().certificateFiles(Path.of("tls")).rbacRules();

    assertThat(withFiles)
        .extracting(RbacRule::resource)
        .containsOnly("events", "leases", "sites", "sites/status");
    assertThat(Sites.operator().rbacRules())
        .filteredOn(rule -> !withFiles.contains(rule))
        .extracting(rule -> rule.resource() + " " + rule.names())
        .containsExactlyInAnyOrder(
            "secrets [site-operator-webhook-tls]",
            "customresourcedefinitions [sites.example.com]",
            "mutatingwebhookconfigurations [site-operator]",
            "validatingwebhookconfigurations [site-operator]");
  }

  @Test
  void spellsItsWebhooks() throws IOException {
    ObjectNode crd = crd();
    List<ObjectNode> manifests = Sites.operator().namespace("own").webhookManifests(List.of(crd));

    assertThat(crd).isEqualTo(crd());
    assertThat(manifests)
        .extracting(manifest -> manifest.path("kind").asString())
        .containsExactly(
            "CustomResourceDefinition",
            "Service",
            "MutatingWebhookConfiguration",
            "ValidatingWebhookConfiguration");
    assertThat(manifests.get(1).at("/spec/selector"))
        .isEqualTo(tree("app.kubernetes.io/name: site-operator"));
    assertThat(manifests.get(3).path("webhooks"))
        .containsExactly(
            tree(
                """
                name: validate.sites.v1.example.com
                admissionReviewVersions: [v1]
                clientConfig:
                  url: null
                  service:
                    {namespace: own, name: site-operator-webhook, port: 9443, path: /validate.sites.v1.example.com}
                rules: [{apiGroups: [example.com], apiVersions: [v1], resources: [sites], operations: [CREATE, UPDATE]}]
                failurePolicy: Fail
                matchPolicy: Equivalent
                sideEffects: None
                timeoutSeconds: 10
                """));
  }

  @Test
  void aWebhookOnABuiltInKindSparesTheSystemAndFollowsTheManager() {
    Operator operator =
        new Operator("web", Map.of())
            .add(PODS)
            .add(
                PODS.on(Operation.DELETE)
                    .labelled(LabelSelector.of("a", "b"))
                    .ignoredIfUnreachable())
            .manager(builder -> builder.namespaces(List.of("shop")));

    JsonNode second = operator.webhookManifests(List.of()).get(1).at("/webhooks/1");

    assertThat(second.path("name").asString()).isEqualTo("validate-2.pods.v1.core");
    assertThat(second.at("/rules/0/operations")).hasToString("[\"DELETE\"]");
    assertThat(second.path("failurePolicy").asString()).isEqualTo("Ignore");
    assertThat(second.path("objectSelector")).isEqualTo(tree("matchLabels: {a: b}"));
    assertThat(second.at("/namespaceSelector/matchExpressions"))
        .containsExactly(
            tree("{key: kubernetes.io/metadata.name, operator: In, values: [shop]}"),
            tree(
                "{key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-node-lease, kube-system, web]}"));
  }

  @Test
  void certManagerCanInjectTheBundle() throws IOException {
    Operator operator =
        Sites.operator()
            .certificateFiles(Path.of("/etc/webhook-tls"))
            .caInjectionAnnotation("cert-manager.io/inject-ca-from", "site-operator/webhook");

    assertThat(operator.webhookManifests(List.of(crd())))
        .filteredOn(each -> each.at("/metadata/annotations").has("cert-manager.io/inject-ca-from"))
        .hasSize(3);
  }

  @Test
  void misuseNamesTheFix() throws IOException {
    ObjectNode withV2 = crd();
    withV2.withArray("/spec/versions").addObject().put("name", "v2");
    ObjectNode renamed = crd().set("metadata", tree("name: websites.example.com"));

    refused(() -> Operator.named("Sites"), "lower-case");
    refused(() -> Sites.operator().webhookUrl(URI.create("http://localhost")), "https://HOST");
    refused(() -> Sites.operator().webhookManifests(List.of(withV2)), "between v2 and v1");
    refused(() -> Sites.operator().webhookManifests(List.of(renamed)), "plural");
    refused(() -> Sites.operator().caInjectionAnnotation("a", "b").rbacRules(), "certificateFiles");
    refused(
        () -> Sites.operator().local().certificateFiles(Path.of("absent")).start(), "no folder");
    refused(() -> Webhook.mutating(Pod.class, pod -> pod).on(Operation.DELETE), "validating");
    refused(
        () ->
            new Operator("web", Map.of("WATCH_NAMESPACES", "web"))
                .add(PODS)
                .webhookManifests(List.of()),
        "a namespace of its own");
  }

  private static void refused(ThrowingCallable misuse, String advice) {
    assertThatIllegalArgumentException().isThrownBy(misuse).withMessageContaining(advice);
  }
}
