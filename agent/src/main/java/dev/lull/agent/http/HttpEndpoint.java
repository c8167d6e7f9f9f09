package dev.lull.agent.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Listens on one address, and gives admitted requests to the first route that answers. */
public final class HttpEndpoint implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(HttpEndpoint.class);
  private static final int MAX_EXCHANGES = 64;

  static {
    // The JDK's server takes its limits only from system properties, which it reads once.
    Map.of("maxReqTime", "10", "maxRspTime", "30", "maxReqHeaderSize", "32768", "nodelay", "true")
        .forEach(
            (name, value) ->
                System.getProperties().putIfAbsent("sun.net.httpserver." + name, value));
  }

  private final HttpServer server;
  private final EvictingExecutor threads = new EvictingExecutor(MAX_EXCHANGES);
  private volatile List<Route> routes =
      List.of(request -> Optional.of(Response.text(503, "The agent is starting")));

  /** Listens at once. Until {@link #serve}, every answer is 503. */
  public HttpEndpoint(InetSocketAddress address) throws IOException {
    server = HttpServer.create(address, 4 * MAX_EXCHANGES);
    server.setExecutor(threads);
    server.createContext("/", this::exchange);
    server.start();
  }

  /** The bound port, which the system chose if the address had port 0. */
  public int port() {
    return server.getAddress().getPort();
  }

  /** Replaces the routes. */
  public void serve(Collection<Route> all) {
    routes = List.copyOf(all);
  }

  @Override
  public void close() {
    server.stop(0);
    threads.close();
  }

  private void exchange(HttpExchange exchange) throws IOException {
    try (exchange) {
      Request request = new Request(exchange.getRequestURI(), exchange.getRequestHeaders());
      String method = exchange.getRequestMethod();
      Response response =
          AccessPolicy.refusal(exchange.getRemoteAddress().getAddress(), method, request)
              .orElseGet(() -> answer(request));
      exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
      response.headers().forEach(exchange.getResponseHeaders()::set);
      byte[] body = method.equals("HEAD") ? new byte[0] : response.body().getBytes(UTF_8);
      exchange.sendResponseHeaders(response.status(), body.length == 0 ? -1 : body.length);
      if (body.length > 0) {
        exchange.getResponseBody().write(body);
      }
    }
  }

  private Response answer(Request request) {
    try {
      return routes.stream()
          .flatMap(route -> route.answer(request).stream())
          .findFirst()
          .orElseGet(() -> Response.text(404, "There is no such route"));
    } catch (RuntimeException e) {
      log.error("The route {} failed", request.path(), e);
      return Response.text(500, "The route failed; the agent's log says why");
    }
  }
}
