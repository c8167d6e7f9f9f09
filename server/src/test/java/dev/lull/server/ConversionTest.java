package dev.lull.server;

import static dev.lull.server.Yaml.tree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.lull.model.ApiKind;
import dev.lull.model.Metadata;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscalerBuilder;
import io.kubernetes.client.openapi.models.V1HorizontalPodAutoscaler;
import io.kubernetes.client.openapi.models.V1HorizontalPodAutoscalerSpec;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class ConversionTest {
  private static final String V1 = "example.com/v1";
  private static final String BETA = "example.com/v1beta1";
  private static final String ALPHA = "example.com/v1alpha1";
  private static final Webhook BETA_TO_V1 =
      Webhook.converting(Site.Beta.class, Site.class, Site.Beta::toV1, Site.Beta::fromV1);
  private static final Webhook ALPHA_TO_BETA =
      Webhook.converting(
          Site.Alpha.class, Site.Beta.class, Site.Alpha::toBeta, Site.Alpha::fromBeta);
  private static final Converter SITES = converter(BETA_TO_V1, ALPHA_TO_BETA);
  private static final Converter STORES = converter(Store.CONVERSION);

  private final ObjectNode site =
      tree(
          """
          apiVersion: example.com/v1
          kind: Site
          metadata:
            name: web
            uid: u
            generateName: w
            deletionGracePeriodSeconds: 0
            labels: {a: b}
            managedFields: [{manager: m}]
          spec: {hosts: [a, b], replicas: 2, theme: dark, note: unknown}
          status: {phase: Published, url: 'https://a'}
          """);

  @Test
  void anObjectThatLosesNothingGetsNoAnnotation() {
    site.set("spec", tree("{hosts: [a], replicas: 2}")).set("status", tree("phase: Published"));

    assertThat(SITES.convert(site, ALPHA))
        .isEqualTo(
            site.deepCopy().put("apiVersion", ALPHA).set("spec", tree("{host: a, size: 2}")));
  }

  @ParameterizedTest
  @ValueSource(strings = {V1, BETA, ALPHA})
  void aRoundTripChangesNothing(String through) {
    assertThat(SITES.convert(pruned(SITES.convert(site, through)), V1)).isEqualTo(site);
  }

  @Test
  void anEditInAnOlderVersionWinsAndTheRestComesBack() {
    ObjectNode old = pruned(SITES.convert(site, ALPHA));
    old.withObjectProperty("spec").put("host", "c").remove("size");

    ObjectNode back = SITES.convert(old, V1);

    assertThat(back.path("spec")).isEqualTo(tree("{hosts: [c, b], theme: dark, note: unknown}"));
    assertThat(back.path("status")).isEqualTo(site.path("status"));
    assertThat(back.path("metadata")).isEqualTo(site.path("metadata"));
  }

  @Test
  void aFieldThatNewerVersionsDroppedSurvivesStorage() {
    site.put("apiVersion", ALPHA).set("spec", tree("{host: a, legacy: true}")).remove("status");
    ObjectNode stored = SITES.convert(site, V1);
    stored.withObjectProperty("spec").put("replicas", 5).put("theme", "dark");

    ObjectNode read = SITES.convert(stored, ALPHA);

    assertThat(read.path("spec")).isEqualTo(tree("{host: a, size: 5, legacy: true}"));
    assertThat(SITES.convert(read, V1)).isEqualTo(stored);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{",
        "[]",
        "{\"v1\": 1}",
        "{\"v1\": {\"original\": {\"spec\": {\"replicas\": []}}, \"returned\": {\"spec\": {\"replicas\": 2}}}}"
      })
  void aDamagedAnnotationIsDropped(String text) {
    site.set("spec", tree("{hosts: [a], replicas: 2}")).remove("status");
    ObjectNode old = SITES.convert(site, BETA);
    old.withObject("/metadata/annotations").put(LostFields.ANNOTATION, text);

    assertThat(SITES.convert(old, V1)).isEqualTo(site);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a unit goes with its amount | {owner: me, disk: {amount: 2048, unit: Mi}} | {sizeGi: 4} | {owner: me, disk: {amount: 4, unit: Gi}}
          though rounding hides it | {owner: me, disk: {amount: 2048, unit: Mi}} | {sizeGi: 1} | {owner: me, disk: {amount: 1, unit: Gi}}
          another edit spares both | {disk: {amount: 1500, unit: Mi}} | {users: []} | {disk: {amount: 1500, unit: Mi}, users: []}
          only the edited one goes | {disk: {amount: 2048, unit: Mi}, spare: {amount: 1500, unit: Mi}} | {sizeGi: 4} | {disk: {amount: 4, unit: Gi}, spare: {amount: 1500, unit: Mi}}
          a new key | {users: [{login: alice, admin: true}]} | {users: [{login: mallory}]} | {users: [{login: mallory}]}
          a similar key | {users: [{login: alice, admin: true}]} | {users: [{login: alice-2}]} | {users: [{login: alice-2}]}
          a moved key | {users: [{login: a, admin: true}, {login: b}]} | {users: [{login: c}, {login: a}]} | {users: [{login: c}, {login: a, admin: true}]}
          no key, nothing shared | {guests: [{login: alice, admin: true}]} | {guests: [{login: mallory}]} | {guests: [{login: mallory}]}
          no key, a similar value | {guests: [{login: alice, admin: true}]} | {guests: [{login: alice-2}]} | {guests: [{login: alice-2}]}
          no key, moved | {guests: [{login: a, admin: true}]} | {guests: [{login: b}, {login: a}]} | {guests: [{login: b}, {login: a, admin: true}]}
          """)
  void restoresOnlyWhatFitsAnEdit(String name, String stored, String edit, String expected) {
    ObjectNode old = STORES.convert(store(stored), BETA);
    old.withObjectProperty("spec").setAll(tree(edit));

    assertThat(STORES.convert(old, V1).path("spec")).isEqualTo(tree(expected));
  }

  /** As the API server prunes: from the merged object, it takes what the pruned one lacks. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {owner: me, users: [{login: x, admin: true}]} | {users: [{login: x}]}
          {owner: me, users: [{login: x, admin: true}]} | {owner: me, users: [{login: x}]}
          {owner: me, disk: {amount: 1500, unit: Mi}} | {disk: {amount: 1500, unit: Mi}}
          {users: [{login: x, admin: true}, {login: z, admin: true}]} | {users: [{login: x}, {login: z, admin: true}]}
          """)
  void aRemovalSurvivesTheWalkOfAServerSideApply(String merged, String pruned) {
    ObjectNode walked = STORES.convert(store(merged), BETA);
    JsonNode kept = STORES.convert(store(pruned), BETA).at("/metadata/annotations");
    walked.withObject("/metadata/annotations").retain(kept.propertyNames());

    assertThat(STORES.convert(walked, V1).path("spec")).isEqualTo(tree(pruned));
  }

  private static ObjectNode store(String spec) {
    return tree("{apiVersion: example.com/v1, kind: Store, metadata: {name: a}}")
        .set("spec", tree(spec));
  }

  @Test
  void failsWithTheObjectsNameAndNeverLosesAField() {
    assertThat(failure(site, "example.com/v9")).contains("converts only [v1, v1alpha1, v1beta1]");

    site.withObjectProperty("spec").put("theme", "x".repeat(256 << 10));
    assertThat(failure(site, BETA)).contains("Site web cannot be converted", "256 KiB");

    site.withObjectProperty("spec").put("replicas", "many");
    assertThat(failure(site, BETA)).contains("/spec/replicas").doesNotContain("many");
  }

  @ApiKind(group = "example.com", version = "v1", kind = "Job")
  record OldJob(Metadata metadata, int retries, String mode) {
    OldJob {
      mode = Objects.requireNonNullElse(mode, "fast");
    }
  }

  @ApiKind(group = "example.com", version = "v2")
  record Job(Metadata metadata, Integer retries, String mode) {}

  @Test
  void keepsMetadataAndDefaultsAndAddsNoZero() {
    Metadata afresh = Metadata.named("other").withLabels(Map.of("new", "label"));
    Converter jobs =
        converter(
            Webhook.converting(
                OldJob.class,
                Job.class,
                old -> new Job(afresh, old.retries(), old.mode()),
                job -> new OldJob(null, Objects.requireNonNullElse(job.retries(), 0), job.mode())));
    ObjectNode old =
        tree(
            "{apiVersion: example.com/v1, kind: Job, metadata: {name: a, uid: u, labels: {a: b}}}");

    ObjectNode job = jobs.convert(old, "example.com/v2");

    job.withObjectProperty("metadata").remove("annotations");
    assertThat(job)
        .isEqualTo(
            tree(
                """
                apiVersion: example.com/v2
                kind: Job
                metadata: {name: a, uid: u, labels: {a: b, new: label}}
                mode: fast
                """));
  }

  @Test
  void convertsBetweenTheClientsClasses() {
    Converter scalers =
        converter(
            Webhook.converting(
                V1HorizontalPodAutoscaler.class,
                HorizontalPodAutoscaler.class,
                old ->
                    new HorizontalPodAutoscalerBuilder()
                        .withNewSpec()
                        .withMaxReplicas(old.getSpec().getMaxReplicas())
                        .endSpec()
                        .build(),
                now ->
                    new V1HorizontalPodAutoscaler()
                        .spec(
                            new V1HorizontalPodAutoscalerSpec()
                                .maxReplicas(now.getSpec().getMaxReplicas()))));
    ObjectNode scaler =
        tree(
            """
            apiVersion: autoscaling/v2
            kind: HorizontalPodAutoscaler
            metadata: {name: a, uid: u, labels: {a: b}}
            spec: {maxReplicas: 3, metrics: [{type: Pods}]}
            """);

    ObjectNode old = scalers.convert(scaler, "autoscaling/v1");
    assertThat(old.path("spec")).isEqualTo(tree("maxReplicas: 3"));
    old.withObjectProperty("spec").put("maxReplicas", 4);
    scaler.withObjectProperty("spec").put("maxReplicas", 4);

    assertThat(scalers.convert(old, "autoscaling/v2")).isEqualTo(scaler);
  }

  @Test
  void refusesConversionsThatAreNoTree() {
    Webhook shortcut = Webhook.converting(Site.Alpha.class, Site.class, it -> null, it -> null);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> converter(BETA_TO_V1, ALPHA_TO_BETA, shortcut))
        .withMessageContaining("two ways to convert Site from v1alpha1 to v1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Webhook.converting(Job.class, Site.class, it -> null, it -> null))
        .withMessageContaining("two versions of one kind");
  }

  /** What the API server does to fields that the older schemas lack. */
  private static ObjectNode pruned(ObjectNode object) {
    if (!object.path("apiVersion").asString().equals(V1)) {
      object.withObjectProperty("spec").remove(List.of("note", "theme"));
      object.withObjectProperty("status").remove("url");
    }
    return object;
  }

  private static String failure(ObjectNode object, String apiVersion) {
    return SITES.review(apiVersion, List.of(object)).at("/result/message").asString();
  }

  private static Converter converter(Webhook... conversions) {
    return Webhooks.of(List.of(conversions)).converters().values().iterator().next();
  }
}
