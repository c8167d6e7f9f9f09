package dev.lull.controllers.fleet.member;

import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.credential.Credential;
import dev.lull.controllers.fleet.credential.HubAccount;
import dev.lull.controllers.fleet.model.MemberScope;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * How the hub reaches a member, or a pulling member the hub, as a Secret says now.
 *
 * @param kubeconfig has passed the allow-list
 * @param joined present if {@code join} made the Secret for this member, so that Lull renews it
 */
record MemberAccess(String kubeconfig, MemberScope scope, Optional<Joined> joined) {
  /** A credential, the version of the Secret that it was read from, and its ServiceAccount. */
  record Joined(RawObject secret, Credential credential, Key account) {}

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
            .flatMap(
                found ->
                    Credential.in(found.tree())
                        .map(read -> new Joined(found, read, read.account().key())))
            .filter(found -> found.credential().holdsAccountsToken()));
  }

  /**
   * A pulling member's way to the hub. Any proxy is allowed: whoever writes this Secret chooses the
   * hub, and so has the agent's rights anyway.
   */
  static MemberAccess toHub(RawObject secret, HubAccount account) throws RefusedException {
    ObjectNode tree = secret.tree();
    return new MemberAccess(
        KubeconfigAllowList.rebuild(
            KubeconfigAllowList.entry(secret, Credential.ENTRY), List.of(), route -> {}),
        Credential.scopeIn(tree),
        Credential.in(tree)
            .filter(read -> read.holdsTokenOf(account.key()))
            .filter(read -> read.lifetime().isPresent() && read.retired().isEmpty())
            .map(read -> new Joined(secret, read, account.key())));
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

  /** The kubeconfig to connect with, which reads its token from the file if there is one. */
  String kubeconfigReading(Optional<TokenFile> file) {
    return file.map(found -> kubeconfigWith("tokenFile", found.path().toAbsolutePath().toString()))
        .orElse(kubeconfig);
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
