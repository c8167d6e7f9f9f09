package dev.lull.controllers.fleet.member;

import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.credential.Credential;
import dev.lull.controllers.fleet.model.MemberScope;
import dev.lull.model.Json;
import dev.lull.model.RawObject;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * How to reach a member, as its Secret says now.
 *
 * @param kubeconfig has passed the allow-list
 * @param joined present if {@code join} made the Secret for this member, so that Lull renews it
 */
record MemberAccess(String kubeconfig, MemberScope scope, Optional<Joined> joined) {
  /** A credential, and the version of the Secret that it was read from. */
  record Joined(RawObject secret, Credential credential) {}

  static MemberAccess of(
      MemberCluster member,
      Optional<RawObject> secret,
      FleetSettings settings,
      KubeconfigAllowList.RouteCheck routes)
      throws RefusedException {
    MemberCluster.SecretReference reference = referenceOf(member);
    String kubeconfig = KubeconfigAllowList.rebuild(secret, reference, settings, routes);
    String own = Credential.secretOf(settings.namespace(), member.metadata().name()).name();
    return new MemberAccess(
        kubeconfig,
        scopeOf(secret),
        secret
            .filter(found -> found.name().equals(own) && reference.key().equals(Credential.ENTRY))
            .flatMap(found -> Credential.in(found.tree()).map(read -> new Joined(found, read)))
            .filter(found -> found.credential().holdsAccountsToken()));
  }

  static MemberCluster.SecretReference referenceOf(MemberCluster member) throws RefusedException {
    MemberCluster.SecretReference reference = member.spec().kubeconfigSecret();
    if (reference == null) {
      throw new RefusedException(
          "Pulls", "The member " + member.metadata().name() + " pulls, so the hub cannot reach it");
    }
    return reference;
  }

  static MemberScope scopeOf(Optional<RawObject> secret) {
    return secret
        .flatMap(found -> Credential.in(found.tree()))
        .map(Credential::scope)
        .orElse(MemberScope.ALL);
  }

  /** The kubeconfig with one field of its user in place of the token. */
  String kubeconfigWith(String field, String value) {
    ObjectNode root = Json.object(kubeconfig);
    ObjectNode user = root.withObject("/users/0/user");
    user.remove("token");
    user.put(field, value);
    return root.toString();
  }

  /** Whether one connection can serve both, if it is given the other's token. */
  boolean isSameButForToken(MemberAccess other) {
    return scope.equals(other.scope)
        && joined.isPresent() == other.joined.isPresent()
        && (joined.isPresent()
            ? kubeconfigWith("token", "").equals(other.kubeconfigWith("token", ""))
            : kubeconfig.equals(other.kubeconfig));
  }

  @Override
  public String toString() {
    return "a member's kubeconfig";
  }
}
