package dev.lull.controllers.fleet.credential;

import static dev.lull.controllers.fleet.credential.Manifests.BINDING;
import static dev.lull.controllers.fleet.credential.Manifests.LEASE;
import static dev.lull.controllers.fleet.credential.Manifests.ROLE;
import static dev.lull.controllers.fleet.credential.Manifests.SECRET;
import static dev.lull.controllers.fleet.credential.Manifests.SERVICE_ACCOUNT;

import dev.lull.Cluster;
import dev.lull.RbacRule;
import dev.lull.controllers.fleet.api.PullNames;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A pulling member's ServiceAccount on the hub, with its Role. Deleting it revokes all its tokens.
 *
 * @param namespace that of the hub's agent
 */
public record HubAccount(String namespace, String member) {
  /** Of the ServiceAccount, the Role and the RoleBinding. */
  public Key key() {
    return Key.of(namespace, PullNames.account(member));
  }

  /** The ServiceAccount. */
  public Optional<RawObject> find(Cluster hub) {
    return hub.getLive(SERVICE_ACCOUNT, key());
  }

  /** Makes what is missing. */
  public void ensure(Cluster hub) {
    hub.apply(Manifests.of(SERVICE_ACCOUNT, key()));
    RbacRule.manifests(key().name(), key(), rules()).forEach(hub::apply);
  }

  /**
   * Ends the member's access. Its first Secret of work goes first, since a connected agent stops
   * when it sees that, and the ServiceAccount last, since it shows that something is left.
   */
  public void remove(Cluster hub) {
    Manifests.delete(hub, SECRET, Key.of(namespace, PullNames.work(member, 0)));
    Manifests.delete(hub, BINDING, key());
    Manifests.delete(hub, ROLE, key());
    // The hub's agent deletes these too, but it may not be running.
    for (String part : laterParts()) {
      Manifests.delete(hub, SECRET, Key.of(namespace, part));
    }
    Manifests.delete(hub, SECRET, Key.of(namespace, PullNames.report(member)));
    Manifests.delete(hub, LEASE, Key.of(namespace, PullNames.heartbeat(member)));
    Manifests.delete(hub, SERVICE_ACCOUNT, key());
  }

  /** Each rule names its objects, so a list or watch must select one of them by name. */
  private List<RbacRule> rules() {
    return List.of(
            RbacRule.of("", "secrets", "get", "list", "watch").named(PullNames.work(member, 0)),
            RbacRule.of("", "secrets", "get").named(laterParts()),
            RbacRule.of("", "secrets", "get", "list", "watch", "patch")
                .named(PullNames.report(member)),
            RbacRule.of(LEASE.group(), "leases", "get", "list", "watch", "patch")
                .named(PullNames.heartbeat(member)),
            RbacRule.of("", "serviceaccounts/token", "create").named(key().name()))
        .stream()
        .map(rule -> rule.inNamespace(namespace))
        .toList();
  }

  private String[] laterParts() {
    return IntStream.range(1, PullNames.MOST_PARTS)
        .mapToObj(part -> PullNames.work(member, part))
        .toArray(String[]::new);
  }
}
