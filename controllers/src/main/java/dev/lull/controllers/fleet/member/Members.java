package dev.lull.controllers.fleet.member;

import static com.google.common.base.Preconditions.checkArgument;

import dev.lull.Cluster;
import dev.lull.access.ClusterAccess;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.credential.Manifests;
import dev.lull.controllers.fleet.model.MemberScope;
import dev.lull.controllers.fleet.store.HubId;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.util.Optional;

/** Opens members for commands, which run no controller. */
public final class Members {
  private Members() {}

  /**
   * Connects to a member through the allow-list, and checks that it is the cluster that was joined.
   * The caller closes it.
   *
   * @throws IllegalArgumentException with the cause, if there is no such member or it is refused
   */
  public static Cluster open(Cluster hub, FleetSettings settings, String name) {
    MemberCluster member = named(hub, name);
    KubeconfigAllowList.RouteCheck routes =
        route ->
            ProxyRoutes.check(
                hub.getLive(Manifests.CONFIG_MAP, ProxyRoutes.keyIn(settings.namespace())),
                name,
                route);
    Cluster cluster;
    try {
      String kubeconfig =
          MemberAccess.of(member, secret(hub, settings, member), settings, routes).kubeconfig();
      cluster = hub.connect(name, new ClusterAccess.KubeconfigText(kubeconfig));
    } catch (RefusedException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
    try {
      // A member that was refused as another's double has no id, and must not be cleared for it.
      String joined = member.status().clusterId();
      checkArgument(!joined.isEmpty(), "The member %s has never been connected", name);
      checkArgument(
          joined.equals(HubId.clusterId(cluster)),
          "The kubeconfig of %s leads to another cluster than the one that was joined",
          name);
      return cluster;
    } catch (RuntimeException e) {
      cluster.close();
      throw e;
    }
  }

  /** Where the connection that {@link #open} makes has rights. */
  public static MemberScope scope(Cluster hub, FleetSettings settings, String name) {
    return MemberAccess.scopeOf(secret(hub, settings, named(hub, name)));
  }

  private static MemberCluster named(Cluster hub, String name) {
    return hub.getLive(MemberCluster.class, Key.of(name))
        .orElseThrow(() -> new IllegalArgumentException("No MemberCluster is named " + name));
  }

  private static Optional<RawObject> secret(
      Cluster hub, FleetSettings settings, MemberCluster member) {
    return Optional.ofNullable(member.spec().kubeconfigSecret())
        .flatMap(
            reference ->
                hub.getLive(Manifests.SECRET, Key.of(settings.namespace(), reference.name())));
  }
}
