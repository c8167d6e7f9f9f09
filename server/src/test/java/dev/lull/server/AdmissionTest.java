package dev.lull.server;

import static dev.lull.server.Yaml.tree;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.read.ListAppender;
import dev.lull.model.ApiKind;
import dev.lull.model.Metadata;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class AdmissionTest {
  @ApiKind(version = "v1")
  record Secret(Metadata metadata, Map<String, String> data, int count) {}

  @Test
  void aValidatorSeesTheRequestAndGivesEveryFault() {
    AtomicReference<Admission<Site>> seen = new AtomicReference<>();
    AdmissionWebhook webhook =
        Webhook.validating(
            Site.class,
            (site, admission) -> {
              seen.set(admission);
              admission.warn("careful");
              admission.reject("spec.hosts[0]", "is taken");
              Sites.validate(site, admission);
            });

    JsonNode response =
        webhook
            .handler()
            .review(
                tree(
                    """
                    operation: UPDATE
                    dryRun: true
                    userInfo: {username: alice, groups: [dev]}
                    oldObject: {metadata: {name: web}, spec: {replicas: 1}}
                    object: {metadata: {name: web}, spec: {replicas: 11}}
                    """));

    assertThat(seen.get().operation()).isEqualTo(Admission.Operation.UPDATE);
    assertThat(seen.get().dryRun()).isTrue();
    assertThat(seen.get().user()).isEqualTo(new Admission.User("alice", List.of("dev")));
    assertThat(seen.get().old().orElseThrow().spec().replicas()).isEqualTo(1);
    assertThat(response.at("/status/message").asString())
        .isEqualTo("spec.hosts[0]: is taken; spec.replicas: must be at most 10");
    assertThat(response.at("/status/details/causes").findValuesAsString("field"))
        .containsExactly("spec.hosts[0]", "spec.replicas");
    assertThat(response.at("/warnings/0").asString()).isEqualTo("careful");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a finalizer is added | name: a | replicas: 11 | finalizers: [f], name: a | replicas: 11 | true
          one is removed from an unreadable object | finalizers: [f] | replicas: x | finalizers: [] | replicas: x | true
          an owner is dropped | ownerReferences: [{uid: a}] | replicas: 11 | ownerReferences: [] | replicas: 11 | true
          an owner is added | ownerReferences: [] | replicas: 11 | ownerReferences: [{uid: a}] | replicas: 11 | false
          a label changes as well | finalizers: [f] | replicas: 11 | labels: {a: b} | replicas: 11 | false
          terminating, with an old fault | deletionTimestamp: '2030-01-01T00:00:00Z' | replicas: 11 | labels: {a: b} | replicas: 11 | true
          terminating, and the validator throws | deletionTimestamp: '2030-01-01T00:00:00Z' | theme: a | labels: {a: b} | theme: a | true
          terminating, with a new fault | deletionTimestamp: '2030-01-01T00:00:00Z' | replicas: 1 | labels: {a: b} | replicas: 11 | false
          an unreadable object is repaired | name: a | replicas: x | name: a | replicas: 1 | true
          """)
  void noObjectIsTrapped(
      String name,
      String oldMetadata,
      String oldSpec,
      String metadata,
      String spec,
      boolean allowed) {
    ObjectNode request =
        tree(
            "{operation: UPDATE, oldObject: {metadata: {%s}, spec: {%s}}, object: {metadata: {%s}, spec: {%s}}}"
                .formatted(oldMetadata, oldSpec, metadata, spec));

    JsonNode response = Webhook.validating(Site.class, Sites::validate).handler().review(request);

    assertThat(response.path("allowed").asBoolean()).isEqualTo(allowed);
  }

  @Test
  void aChangeOfFinalizersIsNotMutated() {
    ObjectNode request =
        tree(
            """
            operation: UPDATE
            oldObject: {metadata: {finalizers: [f]}, spec: {}}
            object: {metadata: {}, spec: {}}
            """);

    assertThat(Webhook.mutating(Site.class, Sites::withDefaults).handler().review(request))
        .isEqualTo(tree("allowed: true"));
  }

  @Test
  void aDeleteIsJudgedByTheStoredObject() {
    ObjectNode request =
        tree("{operation: DELETE, object: null, oldObject: {metadata: {}, spec: {replicas: 11}}}");

    assertThat(Webhook.validating(Site.class, Sites::validate).handler().review(request).toString())
        .contains("must be at most 10");
  }

  @Test
  void aFailureShowsNoSecretValue() {
    Logger logger = (Logger) LoggerFactory.getLogger(Webhook.class);
    ListAppender<ILoggingEvent> log = new ListAppender<>();
    log.start();
    logger.addAppender(log);
    AdmissionWebhook parsing =
        Webhook.validating(
            Secret.class,
            (secret, admission) -> admission.warn("" + Integer.parseInt(secret.data().get("key"))));
    try {
      assertThat(refusal(parsing, "data: {key: hunter2}"))
          .isEqualTo(
              "The webhook failed with NumberFormatException; the operator's log says where");
      assertThat(refusal(parsing, "count: hunter2"))
          .isEqualTo("The Secret object does not fit Secret at /count");
      assertThat(refusal(Webhook.mutating(Secret.class, secret -> null), "count: 1"))
          .contains("returned null");
    } finally {
      logger.detachAppender(log);
    }
    assertThat(log.list).hasSize(1);
    assertThat(ThrowableProxyUtil.asString(log.list.get(0).getThrowableProxy()))
        .contains("NumberFormatException", "AdmissionTest")
        .doesNotContain("hunter2");
  }

  @Test
  void aValidatorCanBeCalledDirectly() {
    Site site = new Site(Metadata.named("web"), new Site.Spec(List.of("a"), 11, null));
    Admission<Site> admission = Admission.ofCreate();
    Sites.validate(site, admission);
    assertThat(admission.rejections()).hasToString("[spec.replicas: must be at most 10]");
  }

  private static String refusal(AdmissionWebhook webhook, String fields) {
    ObjectNode request = tree("{operation: CREATE, object: {metadata: {}, " + fields + "}}");
    return webhook.handler().review(request).at("/status/message").asString();
  }
}
