package dev.lull.controllers.fleet.kinds;

import static dev.lull.controllers.fleet.kinds.Edits.remove;
import static dev.lull.controllers.fleet.kinds.Edits.removeKeys;
import static dev.lull.controllers.fleet.kinds.Exclusions.generatedIf;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import dev.lull.controllers.fleet.api.ObjectId;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Namespaces, and what configures or limits the Pods in them. */
final class ConfigurationKinds {

  private static final Set<String> GENERATED_CONFIG_MAPS =
      Set.of("kube-root-ca.crt", "istio-ca-root-cert", "istio-ca-crl", "openshift-service-ca.crt");
  private static final String ACCOUNT_NAME = "kubernetes.io/service-account.name";

  /** The letters of a generated name have no vowel. */
  private static final Pattern GENERATED_SECRET =
      Pattern.compile(".*-(token|dockercfg)-[bcdfghjklmnpqrstvwxz2456789]{5}");

  private static final int HIGHEST_PRIORITY = 1_000_000_000;
  private static final String HELM_RELEASE = "it is Helm's record of a release on the hub";

  static final Map<String, KindRules> RULES =
      Map.of(
          "Namespace",
          KindRules.in(Stage.FOUNDATIONS)
              .holdingData()
              .cleanedBy(ConfigurationKinds::cleanNamespace)
              .normalizedBy(ConfigurationKinds::cleanNamespace)
              .availableAtOnce(),
          "ConfigMap",
          KindRules.in(Stage.CONFIGURATION)
              .excluding(ConfigurationKinds::excludeConfigMap)
              .cleanedBy(ConfigurationKinds::cleanConfigMap)
              .normalizedBy(config -> joinLines(config.path("binaryData")))
              .availableAtOnce()
              .finalizedByWorkloads()
              .immutableIf(ConfigurationKinds::isFrozen, "data", "binaryData", "immutable"),
          "Secret",
          KindRules.in(Stage.CONFIGURATION)
              .excluding(ConfigurationKinds::excludeSecret)
              .cleanedBy(ConfigurationKinds::cleanToken)
              .normalizedBy(ConfigurationKinds::normalizeSecret)
              .withPlaceholders(ConfigurationKinds::emptyCertificate)
              .availableAtOnce()
              .finalizedByWorkloads()
              .immutable("type")
              .immutableIf(ConfigurationKinds::isFrozen, "data", "immutable"),
          "ResourceQuota",
          KindRules.in(Stage.CONFIGURATION).availableAtOnce().immutable("spec.scopes"),
          "LimitRange",
          KindRules.in(Stage.CONFIGURATION).availableAtOnce(),
          "PodDisruptionBudget",
          KindRules.in(Stage.CONFIGURATION)
              .rulingOut(
                  (spec, field) ->
                      Conflicts.areAlternatives(
                          Set.of("minAvailable", "maxUnavailable"), spec.propertyNames(), field))
              .availableAtOnce(),
          "PriorityClass",
          KindRules.in(Stage.FOUNDATIONS)
              .availableAtOnce()
              // Only a creation checks the value.
              .immutableIf(
                  (wanted, live) -> wanted.path("value").asLong(0) <= HIGHEST_PRIORITY, "value")
              .immutable("preemptionPolicy")
              .immutableInSomeReleases("Value", "PreemptionPolicy"),
          "RuntimeClass",
          KindRules.in(Stage.CONFIGURATION).availableAtOnce().immutable("handler"));

  private ConfigurationKinds() {}

  private static boolean isFrozen(ObjectNode wanted, ObjectNode live) {
    return live.path("immutable").asBoolean(false);
  }

  private static void cleanNamespace(ObjectNode namespace) {
    namespace.remove("spec");
    remove(namespace.at("/metadata/labels"), "kubernetes.io/metadata.name");
  }

  private static Optional<String> excludeConfigMap(ObjectNode config) {
    JsonNode labels = config.at("/metadata/labels");
    return labels.path("owner").asString("").equals("helm") && config.path("data").has("release")
        ? Optional.of(HELM_RELEASE)
        : generatedIf(GENERATED_CONFIG_MAPS.contains(ObjectId.of(config).name()));
  }

  /** OpenShift fills in each cluster's own CAs where a label or annotation asks for them. */
  private static void cleanConfigMap(ObjectNode config) {
    if (config.at("/metadata/labels").has("config.openshift.io/inject-trusted-cabundle")) {
      removeKeys(config, "data", "ca-bundle.crt"::equals);
    }
    if (config.at("/metadata/annotations").has(ExtensionKinds.OPENSHIFT_INJECTION)) {
      removeKeys(config, "data", "service-ca.crt"::equals);
    }
  }

  private static Optional<String> excludeSecret(ObjectNode secret) {
    if (type(secret).equals("helm.sh/release.v1")) {
      return Optional.of(HELM_RELEASE);
    }
    JsonNode annotations = secret.at("/metadata/annotations");
    boolean ofAccount =
        isToken(secret)
            || annotations.has(ACCOUNT_NAME)
            || annotations.has("openshift.io/internal-registry-auth-token.service-account");
    return generatedIf(
        (ofAccount && GENERATED_SECRET.matcher(ObjectId.of(secret).name()).matches())
            || annotations.has("service.beta.openshift.io/originating-service-name"));
  }

  private static String type(ObjectNode secret) {
    return secret.path("type").asString("");
  }

  private static boolean isToken(ObjectNode secret) {
    return type(secret).equals("kubernetes.io/service-account-token");
  }

  /** Each cluster's token controller fills in its own. */
  private static void cleanToken(ObjectNode secret) {
    if (isToken(secret)) {
      JsonNode metadata = secret.path("metadata");
      removeKeys(
          secret, "data", Set.of("token", "ca.crt", "namespace", "service-ca.crt")::contains);
      removeKeys(metadata, "annotations", "kubernetes.io/service-account.uid"::equals);
      removeKeys(metadata, "labels", key -> key.startsWith("kubernetes.io/legacy-token-"));
    }
  }

  /** The server stores {@code stringData} as {@code data}, and the latter without line breaks. */
  private static void normalizeSecret(ObjectNode secret) {
    joinLines(secret.path("data"));
    JsonNode plain = secret.path("stringData");
    if (plain.isObject()
        && plain.valueStream().allMatch(JsonNode::isString)
        && (!secret.has("data") || secret.path("data").isObject())) {
      ObjectNode data = secret.withObjectProperty("data");
      plain.forEachEntry(
          (key, text) ->
              data.put(key, Base64.getEncoder().encodeToString(text.asString().getBytes(UTF_8))));
      secret.remove("stringData");
    }
    cleanToken(secret);
  }

  private static void joinLines(JsonNode encoded) {
    if (encoded instanceof ObjectNode map) {
      for (String key : List.copyOf(map.propertyNames())) {
        if (map.path(key).isString()) {
          map.put(key, CharMatcher.anyOf("\r\n").removeFrom(map.path(key).asString()));
        }
      }
    }
  }

  /** A TLS Secret must have these keys, so one for a controller to fill has them empty. */
  private static List<String> emptyCertificate(ObjectNode secret) {
    return Stream.of("/data/ca.crt", "/data/tls.crt", "/data/tls.key")
        .filter(at -> type(secret).equals("kubernetes.io/tls"))
        .filter(at -> secret.at("/data/tls.key").asString("").isEmpty())
        .filter(at -> secret.at(at).isString() && secret.at(at).asString().isEmpty())
        .toList();
  }
}
