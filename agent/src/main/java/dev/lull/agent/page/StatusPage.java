package dev.lull.agent.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Files;
import com.google.common.io.Resources;
import dev.lull.Health;
import dev.lull.Manager;
import dev.lull.agent.config.Configuration;
import dev.lull.agent.view.FleetSnapshot;
import dev.lull.server.Request;
import dev.lull.server.Response;
import dev.lull.server.Route;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** {@code /}, and under {@code /page/} whatever it needs. */
public final class StatusPage implements Route {
  private static final String PREFIX = "/page/";
  private static final Set<String> ASSETS =
      Set.of(
          "icon.svg",
          "page.css",
          "page.js",
          "details.js",
          "difference.js",
          "parts.js",
          "rollout.js",
          "dom.js",
          "grid.js",
          "overview.js",
          "states.js");
  private static final Map<String, String> MEDIA_TYPES =
      Map.of(
          "html", "text/html; charset=utf-8",
          "css", "text/css; charset=utf-8",
          "js", "text/javascript; charset=utf-8",
          "svg", "image/svg+xml");

  /** With Trusted Types and no policy, the browser refuses to parse any string as markup. */
  private static final Map<String, String> HEADERS =
      Map.of(
          "Content-Security-Policy",
          "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
              + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
              + " require-trusted-types-for 'script'; trusted-types 'none'",
          "Cross-Origin-Resource-Policy",
          "same-origin",
          "Referrer-Policy",
          "no-referrer",
          "Cache-Control",
          "no-store");

  private final String replica;
  private final Supplier<Health> health;
  private final MeterRegistry meters;
  private final Figures.Reader figures;
  private final Supplier<FleetSnapshot> fleet;
  private final Comparison.Revisions revisions;

  @Inject
  StatusPage(
      Configuration configuration,
      Manager manager,
      PrometheusMeterRegistry meters,
      Supplier<FleetSnapshot> fleet) {
    this(
        configuration.replicaName,
        manager::health,
        meters,
        fleet,
        Comparison.storedOn(manager.cluster(), configuration.namespace));
  }

  StatusPage(
      String replica,
      Supplier<Health> health,
      MeterRegistry meters,
      Supplier<FleetSnapshot> fleet,
      Comparison.Revisions revisions) {
    this.replica = replica;
    this.health = health;
    this.meters = meters;
    this.figures = new Figures.Reader(meters);
    this.fleet = fleet;
    this.revisions = revisions;
  }

  @Override
  public Optional<Response> answer(Request request) {
    String path = request.path();
    if (path.equals("/")) {
      return Optional.of(guarded(asset("index.html")));
    }
    return path.startsWith(PREFIX)
        ? part(path.substring(PREFIX.length()), request).map(StatusPage::guarded)
        : Optional.empty();
  }

  private Optional<Response> part(String name, Request request) {
    return switch (name) {
      case "overview" -> Optional.of(overview(request.parameter("have")));
      case "details" ->
          Optional.of(details(request.parameter("placement"), request.parameter("member")));
      case "diff" -> Optional.of(diff(request));
      default -> Optional.of(name).filter(ASSETS::contains).map(StatusPage::asset);
    };
  }

  private Response overview(String versionInHand) {
    return Response.json(
        Overview.of(replica, health.get(), meters, figures.read(), fleet.get(), versionInHand));
  }

  private Response diff(Request request) {
    return Response.json(
        Comparison.of(
            fleet.get(),
            revisions,
            request.parameter("placement"),
            request.parameter("from"),
            request.parameter("to")));
  }

  private Response details(String placement, String member) {
    return Response.json(
        fleet.get() instanceof FleetSnapshot.Seen seen
            ? Details.of(seen, placement, member)
            : new Details.Absent());
  }

  private static Response asset(String name) {
    try {
      return Response.of(
          200,
          MEDIA_TYPES.getOrDefault(Files.getFileExtension(name), "text/plain"),
          Resources.toString(Resources.getResource(StatusPage.class, name), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Response guarded(Response response) {
    Map<String, String> headers = new HashMap<>(response.headers());
    headers.putAll(HEADERS);
    return new Response(response.status(), headers, response.body());
  }
}
