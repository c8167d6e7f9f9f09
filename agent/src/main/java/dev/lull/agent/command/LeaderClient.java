package dev.lull.agent.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.HostAndPort;
import dev.lull.agent.config.Configuration;
import dev.lull.agent.failure.Failure;
import dev.lull.agent.failure.Failure.Exit;
import dev.lull.agent.hub.Hub;
import dev.lull.agent.run.ExplainAnswer;
import dev.lull.agent.run.Replica;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;

/**
 * Calls the leader's {@code /explain} route. That is served only to loopback, so from another
 * machine it takes a port-forward.
 *
 * @param holder the replica that the Lease names, if it was read
 * @param advice what to do if the leader is not at the address
 */
record LeaderClient(HostAndPort address, Optional<Replica> holder, String advice) {
  private static final Kind LEASE = Kind.of("coordination.k8s.io/v1", "Lease");
  private static final int TIMEOUT_MILLIS = 10_000;
  private static final int MAX_ANSWER_BYTES = 32 << 20;

  static LeaderClient find(Configuration configuration) {
    InetSocketAddress http = configuration.http;
    // The agent's own configuration may say 0.0.0.0, which cannot be connected to.
    String host = http.getAddress().isAnyLocalAddress() ? "127.0.0.1" : http.getHostString();
    HostAndPort configured = HostAndPort.fromParts(host, http.getPort());
    if (configuration.isGiven("--http")) {
      return new LeaderClient(
          configured, Optional.empty(), "leave out --http to look up the leader");
    }
    Key lease = Key.of(configuration.namespace, configuration.leaseName);
    try (Hub hub = Hub.open(configuration, List.of())) {
      return hub.cluster()
          .getLive(LEASE, lease)
          .flatMap(found -> Replica.ofHolder(found.tree().at("/spec/holderIdentity").asString("")))
          .map(replica -> holding(lease, replica))
          .orElseGet(
              () ->
                  new LeaderClient(
                      configured,
                      Optional.empty(),
                      "nothing holds the Lease %s, so start an agent or give its --http"
                          .formatted(lease)));
    }
  }

  private static LeaderClient holding(Key lease, Replica replica) {
    // The name comes from the cluster and will be pasted into a shell, so it is sanitised.
    String pod = replica.name().replaceAll("[^A-Za-z0-9.-]", "_");
    return new LeaderClient(
        HostAndPort.fromParts("127.0.0.1", replica.port()),
        Optional.of(replica),
        "the leader is %s, so run this and ask again: kubectl -n %s port-forward pod/%s %s"
            .formatted(pod, lease.namespace(), pod, replica.port()));
  }

  ExplainAnswer explain(String kind, Key object) {
    ExplainAnswer answer;
    try {
      answer =
          get(
              "/explain?kind=%s&namespace=%s&name=%s"
                  .formatted(
                      URLEncoder.encode(kind, UTF_8),
                      URLEncoder.encode(object.namespace(), UTF_8),
                      URLEncoder.encode(object.name(), UTF_8)));
    } catch (IOException | JacksonException e) {
      throw new Failure(Exit.UNREACHABLE, "No agent answers at %s; %s", address, advice);
    }
    if (!answer.leading() || holder.filter(named -> !named.equals(answer.replica())).isPresent()) {
      throw new Failure(Exit.UNREACHABLE, "The agent at %s does not lead; %s", address, advice);
    }
    return answer;
  }

  private ExplainAnswer get(String target) throws IOException {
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
