package dev.lull.agent.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.HostAndPort;
import dev.lull.agent.config.Configuration;
import dev.lull.agent.failure.Failure;
import dev.lull.agent.failure.Failure.Exit;
import dev.lull.agent.hub.Hub;
import dev.lull.agent.hub.Observer;
import dev.lull.agent.run.ExplainAnswer;
import dev.lull.agent.run.Replica;
import dev.lull.controllers.fleet.credential.Manifests;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.net.URLEncoder;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;

/**
 * Calls the {@code /explain} route of the leader, or of any shard. That is served only to loopback,
 * so from another machine it takes a port-forward.
 *
 * @param addresses where one may be, in the order in which to try them
 * @param holders the replicas that the Leases name; empty if they were not read
 * @param advice what to do if none is there
 */
record LeaderClient(List<HostAndPort> addresses, List<Replica> holders, String advice) {
  /** A shard waits for the others before it answers. */
  private static final int TIMEOUT_MILLIS = 30_000;

  private static final int MAX_ANSWER_BYTES = 32 << 20;

  static LeaderClient find(Configuration configuration) throws InterruptedException {
    InetSocketAddress http = configuration.http;
    // The agent's own configuration may say 0.0.0.0, which cannot be connected to.
    String host = http.getAddress().isAnyLocalAddress() ? "127.0.0.1" : http.getHostString();
    List<HostAndPort> configured = List.of(HostAndPort.fromParts(host, http.getPort()));
    if (configuration.isGiven("--http")) {
      return new LeaderClient(configured, List.of(), "leave out --http to look up the leader");
    }
    Key lease = Key.of(configuration.namespace, configuration.leaseName);
    try (Hub hub = Hub.open(configuration, List.of())) {
      Optional<RawObject> stored = hub.cluster().getLive(Manifests.LEASE, lease);
      Optional<Replica> leader = stored.flatMap(Replica::holding);
      if (leader.isPresent()) {
        return holding(lease, List.of(leader.get()), "the leader is");
      }
      List<Replica> shards =
          stored.filter(LeaderClient::isHeld).isPresent() ? shards(hub, lease) : List.of();
      return shards.isEmpty()
          ? new LeaderClient(
              configured,
              List.of(),
              "nothing holds the Lease %s, so start an agent or give its --http".formatted(lease))
          : holding(lease, shards, "one of the shards is");
    }
  }

  private static boolean isHeld(RawObject lease) {
    return !lease.tree().at("/spec/holderIdentity").asString("").isEmpty();
  }

  /** The one that renewed last comes first, since a crashed one keeps its Lease for a while. */
  private static List<Replica> shards(Hub hub, Key group) throws InterruptedException {
    Comparator<RawObject> byRenewal =
        Comparator.comparing(lease -> lease.tree().at("/spec/renewTime").asString(""));
    return new Observer(hub.cluster())
        .watch(Replica.shardLeases(group.namespace(), group.name())).all().stream()
            .sorted(byRenewal.reversed())
            .flatMap(lease -> Replica.holding(lease).stream())
            .toList();
  }

  private static LeaderClient holding(Key lease, List<Replica> replicas, String role) {
    Replica first = replicas.get(0);
    // The name comes from the cluster and will be pasted into a shell, so it is sanitised.
    String pod = first.name().replaceAll("[^A-Za-z0-9.-]", "_");
    return new LeaderClient(
        replicas.stream()
            .map(replica -> HostAndPort.fromParts("127.0.0.1", replica.port()))
            .distinct()
            .toList(),
        replicas,
        "%s %s, so run this and ask again: kubectl -n %s port-forward pod/%s %s"
            .formatted(role, pod, lease.namespace(), pod, first.port()));
  }

  ExplainAnswer explain(String kind, Key object) {
    String target =
        "/explain?kind=%s&namespace=%s&name=%s"
            .formatted(
                URLEncoder.encode(kind, UTF_8),
                URLEncoder.encode(object.namespace(), UTF_8),
                URLEncoder.encode(object.name(), UTF_8));
    String obstacle = "No agent answers at " + addresses.get(0);
    for (HostAndPort address : addresses) {
      Optional<ExplainAnswer> answer = ask(address, target);
      if (answer.filter(this::isWanted).isPresent()) {
        return answer.get();
      }
      if (answer.isPresent()) {
        obstacle = "The agent at " + address + " does not lead";
      }
    }
    throw new Failure(Exit.UNREACHABLE, "%s; %s", obstacle, advice);
  }

  private boolean isWanted(ExplainAnswer answer) {
    return (answer.leading() || answer.sharded())
        && (holders.isEmpty() || holders.contains(answer.replica()));
  }

  private static Optional<ExplainAnswer> ask(HostAndPort address, String target) {
    try {
      return Optional.of(get(address, target));
    } catch (IOException | JacksonException e) {
      return Optional.empty();
    }
  }

  private static ExplainAnswer get(HostAndPort address, String target) throws IOException {
    HttpURLConnection connection =
        (HttpURLConnection)
            URI.create("http://" + address + target).toURL().openConnection(Proxy.NO_PROXY);
    try {
      connection.setConnectTimeout(TIMEOUT_MILLIS);
      connection.setReadTimeout(TIMEOUT_MILLIS);
      connection.setInstanceFollowRedirects(false);
      int code = connection.getResponseCode();
      InputStream refusal = connection.getErrorStream();
      if (refusal != null && Set.of(400, 403, 503).contains(code)) {
        throw new Failure(
            code == 400 ? Exit.USAGE : Exit.UNREACHABLE,
            "%s",
            new String(refusal.readNBytes(1000), UTF_8).strip());
      }
      return Json.MAPPER
          .readerFor(ExplainAnswer.class)
          .with(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
          .readValue(connection.getInputStream().readNBytes(MAX_ANSWER_BYTES));
    } finally {
      connection.disconnect();
    }
  }
}
