package dev.lull.server;

import com.google.common.collect.ImmutableSortedSet;
import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Manager;
import dev.lull.Outcome;
import dev.lull.RbacRule;
import dev.lull.Source;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** The namespaces that a manager is limited to, which its admission webhooks follow. */
record WatchedNamespaces(boolean all, Set<String> names) {
  static final String LABEL = "kubernetes.io/metadata.name";

  private static final Kind PROBE = new Kind("probe.lull.dev", "v1", "Probe");

  static WatchedNamespaces only(Collection<String> names) {
    return new WatchedNamespaces(false, ImmutableSortedSet.copyOf(names));
  }

  /** Uses up a builder. It has no getters, but a namespaced kind's rights show the answer. */
  static WatchedNamespaces of(Manager.Builder spare) {
    List<String> names =
        spare.add(new Probe()).rbacRules().stream()
            .filter(rule -> rule.group().equals(PROBE.group()))
            .map(RbacRule::namespace)
            .toList();
    return names.contains("") ? new WatchedNamespaces(true, Set.of()) : only(names);
  }

  boolean contains(String namespace) {
    return all || names.contains(namespace);
  }

  /**
   * Adds these namespaces to a webhook's list of them, if it has one. None is removed, so replicas
   * that disagree cannot fight.
   */
  void addTo(JsonNode webhook) {
    for (JsonNode requirement : webhook.at("/namespaceSelector/matchExpressions")) {
      if (requirement.path("key").asString("").equals(LABEL)
          && requirement.path("operator").asString("").equals("In")) {
        List<String> listed =
            requirement.path("values").valueStream().map(JsonNode::asString).toList();
        names.stream()
            .filter(name -> !listed.contains(name))
            .forEach(name -> requirement.withArrayProperty("values").add(name));
      }
    }
  }

  /** Is declared, and never run. */
  private static final class Probe implements Controller<RawObject> {
    @Override
    public void declare(Declaration<RawObject> declaration) {
      declaration.reconciles(Source.of(PROBE));
      declaration.readOnly();
    }

    @Override
    public Outcome reconcile(RawObject object, Context<RawObject> context) {
      return Outcome.done();
    }
  }
}
