package dev.lull.controllers.fleet.credential;

import dev.lull.RbacRule;
import dev.lull.controllers.fleet.model.MemberScope;
import java.util.ArrayList;
import java.util.List;

/** What serving a member takes there, whether the hub's agent does it or the member's own. */
public final class ScopeRights {
  private static final String[] VERBS = {
    "get", "list", "watch", "create", "update", "patch", "delete"
  };

  private ScopeRights() {}

  /** All rights for a whole cluster, since a placement may hold any kind, RBAC included. */
  public static List<RbacRule> of(MemberScope scope) {
    if (!scope.isLimited()) {
      return List.of(RbacRule.of("*", "*", "*"));
    }
    // Which cluster it is, its Nodes, and what it serves.
    List<RbacRule> rules =
        new ArrayList<>(
            List.of(
                RbacRule.of("", "namespaces", "get", "list", "watch").named("kube-system"),
                RbacRule.of("", "nodes", "list", "watch"),
                RbacRule.of("apiextensions.k8s.io", "customresourcedefinitions", "list", "watch"),
                RbacRule.of("apiregistration.k8s.io", "apiservices", "list", "watch")));
    // A wildcard for the verbs would take in escalate, bind and impersonate. One for the core group
    // would take in exec, tokens, and the Namespace itself with its Pod Security labels.
    for (String namespace : scope.namespaces()) {
      for (String resource : MemberScope.CORE_RESOURCES.values()) {
        rules.add(RbacRule.of("", resource, VERBS).inNamespace(namespace));
      }
      for (String group : scope.groups()) {
        rules.add(RbacRule.of(group, "*", VERBS).inNamespace(namespace));
      }
    }
    return rules;
  }
}
