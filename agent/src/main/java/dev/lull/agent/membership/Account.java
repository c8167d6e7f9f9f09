package dev.lull.agent.membership;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Ascii;
import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Source;
import dev.lull.agent.hub.Observer;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;
import tools.jackson.databind.node.ObjectNode;

/**
 * The agent's ServiceAccount on a member, bound to {@code cluster-admin}, since a placement may
 * hold any kind. The binding owns the rest, so that the account can remove itself with one request.
 *
 * @param name of the ServiceAccount in {@code kube-system}, of its binding, and of its token's
 *     Secret
 */
record Account(String name) {
  private static final Duration WANTED_LIFE = Duration.ofDays(100 * 365);
  private static final Duration SECRET_WAIT = Duration.ofSeconds(30);

  /** One for each hub and name, so that leaving one fleet does not cut off another. */
  static Account of(String hubId, String member) {
    return new Account("lull-" + member + "-" + Ascii.truncate(hubId, 8, ""));
  }

  Key key() {
    return Key.of("kube-system", name);
  }

  void ensure(Cluster member) {
    ObjectNode binding = Manifests.of(Manifests.BINDING, Key.of(name));
    binding
        .putObject("roleRef")
        .put("apiGroup", Manifests.BINDING.group())
        .put("kind", "ClusterRole")
        .put("name", "cluster-admin");
    binding
        .putArray("subjects")
        .addObject()
        .put("kind", "ServiceAccount")
        .put("namespace", key().namespace())
        .put("name", name);
    String owner = member.apply(binding).at("/metadata/uid").asString();
    ObjectNode account = Manifests.of(Manifests.SERVICE_ACCOUNT, key());
    account
        .withObjectProperty("metadata")
        .putArray("ownerReferences")
        .addObject()
        .put("apiVersion", Manifests.BINDING.apiVersion())
        .put("kind", Manifests.BINDING.name())
        .put("name", name)
        .put("uid", owner);
    member.apply(account);
  }

  /** Whether it, or the binding that owns it, is on this cluster. */
  boolean isOn(Cluster cluster) {
    return cluster.getLive(Manifests.BINDING, Key.of(name)).isPresent()
        || cluster.getLive(Manifests.SERVICE_ACCOUNT, key()).isPresent();
  }

  /** A token that lasts as long as the account. */
  String newToken(Cluster member) throws InterruptedException {
    ObjectNode issued =
        member.requestToken(key(), Json.object().put("expirationSeconds", WANTED_LIFE.toSeconds()));
    Instant expiry = Instant.parse(issued.path("expirationTimestamp").asString());
    return expiry.isAfter(member.clock().instant().plus(WANTED_LIFE.dividedBy(2)))
        ? issued.path("token").asString()
        : tokenFromSecret(member);
  }

  /** With its own credentials only the binding can go, and the garbage collector does the rest. */
  void remove(Cluster member, boolean asItself) {
    member.getLive(Manifests.BINDING, Key.of(name)).ifPresent(member::delete);
    if (!asItself) {
      member.getLive(Manifests.SECRET, key()).ifPresent(member::delete);
      member.getLive(Manifests.SERVICE_ACCOUNT, key()).ifPresent(member::delete);
    }
  }

  /** Managed clusters cap a requested token's life at days. One kept in a Secret has no end. */
  private String tokenFromSecret(Cluster member) throws InterruptedException {
    ObjectNode secret =
        Manifests.of(Manifests.SECRET, key()).put("type", "kubernetes.io/service-account-token");
    secret.withObject("/metadata/annotations").put("kubernetes.io/service-account.name", name);
    member.apply(secret);
    Observer observer = new Observer(member);
    Cache<RawObject> secrets =
        observer.watch(
            Source.of(Manifests.SECRET)
                .inNamespace(key().namespace())
                .where("metadata.name", name));
    Supplier<String> token =
        () -> secrets.get(key()).map(found -> Manifests.entry(found, "token")).orElse("");
    checkState(
        observer.await(SECRET_WAIT, () -> !token.get().isEmpty()),
        "The member issues only short-lived tokens, and nothing put a token in its Secret %s",
        key());
    return token.get();
  }
}
