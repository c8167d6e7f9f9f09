package dev.lull.agent.run;

import dev.lull.Source;
import dev.lull.controllers.fleet.credential.Manifests;
import dev.lull.controllers.fleet.remote.RemoteObjects;
import dev.lull.model.LabelSelector;
import dev.lull.model.RawObject;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One process of the agent, as the Lease names it, so that whoever reads the Lease can find the
 * leader.
 *
 * @param name in a cluster, the Pod's
 * @param port of its routes
 */
public record Replica(String name, int port) {

  private static final Pattern HOLDER = Pattern.compile("(.+):(\\d{1,5})_[^_]+");

  /** The replica behind a Lease's {@code holderIdentity}, which ends in a random suffix. */
  public static Optional<Replica> ofHolder(String holder) {
    Matcher parts = HOLDER.matcher(holder);
    return parts.matches()
        ? Optional.of(new Replica(parts.group(1), Integer.parseInt(parts.group(2))))
        : Optional.empty();
  }

  /** The Leases of a group's shards, which is one for each replica. */
  public static Source<RawObject> shardLeases(String namespace, String group) {
    return Source.of(Manifests.LEASE)
        .inNamespace(namespace)
        .labelled(LabelSelector.of("shard.lull.dev/group", group));
  }

  /** The replica that holds a Lease, if one does. */
  public static Optional<Replica> holding(RawObject lease) {
    // A pulling member can write anything into its heartbeat.
    return ofHolder(lease.tree().at("/spec/holderIdentity").asString(""))
        .filter(any -> RemoteObjects.memberOf(lease).isEmpty());
  }

  String identity() {
    return name + ":" + port;
  }
}
