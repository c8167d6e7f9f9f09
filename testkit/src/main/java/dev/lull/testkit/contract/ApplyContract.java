package dev.lull.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Listener;
import dev.lull.Manager;
import dev.lull.Source;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import dev.lull.model.Metadata;
import dev.lull.model.RawObject;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Request;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An apply stores exactly what it was given, loses nothing else, and gives no secret away. */
abstract class ApplyContract extends Scenario {
  private static final String MARK = "/metadata/annotations/applied.lull.dev~1lull";

  private final Source<RawObject> secrets =
      Source.of(Kind.of("v1", "Secret")).inNamespace(namespace);

  @Test
  void everyStringArrivesExactly() throws Exception {
    StringBuilder everyCharacter = new StringBuilder();
    IntStream.rangeClosed(0, 0x10100)
        .filter(point -> Character.getType(point) != Character.SURROGATE)
        .forEach(point -> everyCharacter.append(' ').appendCodePoint(point));
    ObjectNode intent =
        manifest("{apiVersion: contract.lull.dev/v1, kind: Widget, metadata: {name: a}}");
    ObjectNode spec = intent.putObject("spec").put("all", everyCharacter.toString());
    spec.put("emoji", "😀x".repeat(5_000));
    for (String text :
        List.of("a \u2028 b", "\u0085", "<<", "null", "~", "1e3", "k".repeat(1_100))) {
      spec.put(text, text);
    }

    Cluster cluster = ready(builder()).cluster();
    cluster.apply(intent);
    cluster.apply(intent);

    assertThat(admin.get(widgetPath("a")).path("spec")).isEqualTo(spec);
    assertThat(audit.writes()).hasSize(1);
  }

  @Test
  void aSecretsMetadataDoesNotDependOnItsValues() throws Exception {
    Cluster cluster = ready(builder()).cluster();

    JsonNode first = cluster.apply(secret("1234")).at("/metadata/annotations");
    ObjectNode second = cluster.apply(secret("4321"));

    assertThat(second.at("/data/pin").asString()).isEqualTo("NDMyMQ==");
    assertThat(second.at("/metadata/annotations")).isEqualTo(first);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aSecretIsWrittenOnlyWhenAValueChanges(boolean metadataOnly) throws Exception {
    ready(builder()).cluster().apply(secret("1234"));
    Manager restarted = ready(builder());
    synced(restarted, metadataOnly ? secrets.metadataOnly() : secrets, Listener.NONE);
    AuditLog log = server.audit().mark().where(request -> request.name().equals("s"));

    for (String pin : List.of("1234", "1234", "4321", "4321", "1234")) {
      restarted.cluster().apply(secret(pin));
    }

    assertThat(log.requests().stream().map(Request::verb).toList())
        .isEqualTo(metadataOnly ? List.of("get", "patch", "patch") : List.of("patch", "patch"));
  }

  @Test
  void aDigestOfASecretsValuesIsReplacedAndOtherDigestsStillHold() throws Exception {
    ObjectNode secret =
        manifest("{apiVersion: v1, kind: Secret, metadata: {name: s}, data: {pin: MTIzNA==}}");
    ObjectNode map =
        manifest("{apiVersion: v1, kind: ConfigMap, metadata: {name: m}, data: {a: b}}");
    String guessable = applyWithDigestOfAll(secret);
    applyWithDigestOfAll(map);
    Cluster cluster = ready(builder()).cluster();

    List.of(secret, map, secret).forEach(cluster::apply);

    assertThat(admin.get(admin.path(secret)).at(MARK).asString())
        .isNotEmpty()
        .isNotEqualTo(guessable);
    assertThat(audit.writes()).extracting(Request::name).containsExactly("s");
  }

  @Test
  void anObjectFromAPartialSourceIsRefused() throws Exception {
    Manager manager = ready(builder());
    Cluster cluster = manager.cluster();
    cluster.apply(new ConfigMap(Metadata.named(namespace, "m"), Map.of("a", "1", "b", "2")));
    Cache<ConfigMap> cache = synced(manager, configMaps.metadataOnly(), Listener.NONE);
    ConfigMap read = cache.get(key("m")).orElseThrow();
    RawObject raw = cache.raw().get(key("m")).orElseThrow();
    ObjectNode edited = raw.tree();
    edited.putObject("data").put("c", "3");
    ConfigMap copy = new ConfigMap(read.metadata().withLabels(Map.of("x", "y")), read.data());
    ObjectNode unversioned = edited.deepCopy();
    unversioned.withObject("/metadata").remove("resourceVersion");
    ConfigMap editedCopy = new ConfigMap(read.metadata(), Map.of("c", "3"));

    for (Object partial : List.of(read, raw, edited, unversioned, copy, editedCopy)) {
      assertThatThrownBy(() -> cluster.apply(partial))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContainingAll("ConfigMap " + key("m"), "keeps only part");
    }
    assertThat(audit.writes()).hasSize(1);

    // An intent that loses nothing may take its metadata from such a source.
    Map<String, String> all = Map.of("a", "1", "b", "2", "c", "3");
    ConfigMap grown = cluster.apply(new ConfigMap(read.metadata(), all));
    assertThat(grown.data()).isEqualTo(all);

    // A fresh tree may take its guard from it, and remove a field.
    ObjectNode fresh =
        manifest("{apiVersion: v1, kind: ConfigMap, metadata: {name: m}, data: {a: '1', b: '2'}}");
    fresh
        .withObject("/metadata")
        .put("uid", raw.uid())
        .put("resourceVersion", grown.metadata().resourceVersion());
    assertThat(cluster.apply(fresh).path("data").propertyNames()).containsOnly("a", "b");

    // So may a copy of what was read whole.
    ConfigMap whole = cluster.getLive(ConfigMap.class, key("m")).orElseThrow();
    assertThat(cluster.apply(new ConfigMap(whole.metadata(), Map.of("a", "1"))).data())
        .containsOnlyKeys("a");
  }

  @Test
  void eachOfTheServersWarningsIsToldOnce() throws Exception {
    Cluster cluster = ready(builder()).cluster();

    for (String name : List.of("a", "b")) {
      cluster.status(putWidget(name), Json.object().put("note", "x").put("typo", 1).put("tpyo", 2));
    }

    assertThat(count("lull_server_warnings")).isEqualTo(2);
  }

  private ObjectNode secret(String pin) {
    return manifest(
        "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {pin: '%s'}}"
            .formatted(pin));
  }

  /** Marks an object as release 959cb7d did, with a digest that covers a Secret's values. */
  private String applyWithDigestOfAll(ObjectNode intent) {
    ObjectNode marked = intent.deepCopy();
    ObjectNode annotations = marked.withObject("/metadata/annotations");
    String digest = Json.digest(marked);
    annotations.put("applied.lull.dev/lull", digest);
    admin.request(
        "PATCH",
        admin.path(marked) + "?fieldManager=lull",
        Map.of("Content-Type", "application/apply-patch+yaml"),
        marked.toString());
    return digest;
  }
}
