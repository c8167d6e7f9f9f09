package dev.lull.agent.run;

import dev.lull.Health;
import dev.lull.Manager;
import dev.lull.agent.http.Request;
import dev.lull.agent.http.Response;
import dev.lull.agent.http.Route;
import dev.lull.agent.text.Printable;
import jakarta.inject.Inject;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code /healthz} and {@code /readyz}. */
final class HealthRoutes implements Route {
  private final Manager manager;

  @Inject
  HealthRoutes(Manager manager) {
    this.manager = manager;
  }

  @Override
  public Optional<Response> answer(Request request) {
    return switch (request.path()) {
      // No cluster's state counts here, since a restart mends no outage.
      case "/healthz" -> Optional.of(Response.text(200, "ok"));
      case "/readyz" -> Optional.of(readiness(manager.health()));
      default -> Optional.empty();
    };
  }

  private static Response readiness(Health health) {
    return health.ready()
        ? Response.text(200, "ok")
        : Response.text(
            503,
            Stream.concat(Stream.of("not ready"), health.problems().stream().map(Printable::line))
                .collect(Collectors.joining("\n")));
  }
}
