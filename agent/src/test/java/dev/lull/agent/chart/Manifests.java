package dev.lull.agent.chart;

import static com.google.common.collect.MoreCollectors.onlyElement;

import dev.lull.agent.testing.TypedYaml;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What helm or one of the agent's commands printed. */
record Manifests(List<JsonNode> all) {
  static Manifests parse(String yaml) {
    return new Manifests(TypedYaml.documents(yaml));
  }

  static List<String> strings(JsonNode array) {
    return array.valueStream().map(JsonNode::asString).toList();
  }

  Stream<JsonNode> ofKind(String... kinds) {
    return all.stream().filter(each -> List.of(kinds).contains(each.path("kind").asString()));
  }

  JsonNode get(String kind, String name) {
    return ofKind(kind)
        .filter(each -> each.at("/metadata/name").asString().equals(name))
        .collect(onlyElement());
  }

  /** The Pod templates of the Deployment and the DaemonSet. */
  List<JsonNode> pods() {
    return ofKind("Deployment", "DaemonSet").map(each -> each.at("/spec/template")).toList();
  }

  /** All that the bindings give an account in the release's namespace, one verb to a line. */
  Set<String> rightsOf(String account) {
    Set<String> rights = new TreeSet<>();
    for (JsonNode binding : ofKind("RoleBinding", "ClusterRoleBinding").toList()) {
      if (binding.path("subjects").valueStream().anyMatch(subject -> is(subject, account))) {
        String where = binding.at("/metadata/namespace").asString("the cluster");
        for (JsonNode rule : roleOf(binding).path("rules")) {
          for (String group : strings(rule.path("apiGroups"))) {
            for (String resource : strings(rule.path("resources"))) {
              for (String verb : strings(rule.path("verbs"))) {
                rights.add("%s %s.%s in %s".formatted(verb, resource, group, where));
              }
            }
          }
        }
      }
    }
    return rights;
  }

  private JsonNode roleOf(JsonNode binding) {
    return ofKind(binding.at("/roleRef/kind").asString())
        .filter(role -> role.at("/metadata/name").equals(binding.at("/roleRef/name")))
        .filter(role -> role.at("/metadata/namespace").equals(binding.at("/metadata/namespace")))
        .collect(onlyElement());
  }

  private static boolean is(JsonNode subject, String account) {
    return subject.path("name").asString().equals(account)
        && subject.path("namespace").asString().equals(Helm.NAMESPACE);
  }
}
