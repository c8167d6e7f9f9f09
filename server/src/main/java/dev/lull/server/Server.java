package dev.lull.server;

import dev.lull.Manager;
import dev.lull.server.HttpListener.Plan;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves probes, metrics, explain and routes of your own, over plain HTTP and with no login.
 *
 * <p>Anyone who reaches the port may ask for {@code /healthz}, {@code /readyz} and {@code
 * /metrics}. Every other route is served only to loopback peers that send a loopback {@code Host}.
 */
public final class Server implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Server.class);

  private final HttpListener listener;
  private volatile List<Route> routes =
      List.of(request -> Optional.of(Response.text(503, "The server is starting")));

  private Server(InetSocketAddress address, HttpListener.Limits limits) {
    listener = new HttpListener("lull-http", address, limits, null, this::plan);
  }

  /**
   * Serves a manager's probes, metrics and explain.
   *
   * @param meters the registry that the manager's builder was given
   * @param more are asked first, so they may replace a standard route
   * @throws UncheckedIOException if it cannot listen on the address
   */
  public static Server start(
      InetSocketAddress address, Manager manager, PrometheusMeterRegistry meters, Route... more) {
    List<Route> all = new ArrayList<>(List.of(more));
    all.addAll(List.of(Route.probes(manager), Route.metrics(meters), Route.explain(manager)));
    Server server = listen(address);
    server.serve(all);
    return server;
  }

  /**
   * Takes the port before there is a manager. Until {@link #serve}, every answer is 503.
   *
   * @throws UncheckedIOException if it cannot listen on the address
   */
  public static Server listen(InetSocketAddress address) {
    return listen(address, HttpListener.Limits.ROUTES);
  }

  static Server listen(InetSocketAddress address, HttpListener.Limits limits) {
    return new Server(address, limits);
  }

  /** A new registry, with the JVM's memory, threads, CPU and uptime in it. */
  public static PrometheusMeterRegistry newRegistry() {
    PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    Stream.of(
            new JvmMemoryMetrics(),
            new JvmThreadMetrics(),
            new ProcessorMetrics(),
            new UptimeMetrics())
        .forEach(binder -> binder.bindTo(meters));
    return meters;
  }

  /** Replaces the routes. A request goes to the first that answers. */
  public void serve(Collection<Route> all) {
    routes = List.copyOf(all);
  }

  /** The bound port, which the system chose if the address had port 0. */
  public int port() {
    return listener.port();
  }

  /** Closes the port and its connections, and waits for its threads. The manager runs on. */
  @Override
  public void close() {
    listener.close();
  }

  private Plan plan(InetAddress peer, String method, Request request) {
    Optional<Response> refusal = AccessPolicy.refusal(peer, method, request);
    if (refusal.isPresent()) {
      return new Plan.Now(refusal.get());
    }
    // Probes bypass the workers, which slower routes could all hold.
    return ProbeRoute.PATHS.contains(request.path())
        ? new Plan.Now(answer(request))
        : new Plan.OnWorker(0, body -> answer(request));
  }

  private Response answer(Request request) {
    try {
      return routes.stream()
          .flatMap(route -> route.answer(request).stream())
          .findFirst()
          .orElseGet(() -> Response.text(404, "There is no such route"));
    } catch (RuntimeException e) {
      log.error("The route {} failed", request, e);
      return Response.text(500, "The route failed; the log says why");
    }
  }
}
