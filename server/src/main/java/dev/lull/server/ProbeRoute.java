package dev.lull.server;

import dev.lull.Health;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code /healthz} and {@code /readyz}. */
record ProbeRoute(Supplier<Health> health) implements Route {
  static final Set<String> PATHS = Set.of("/healthz", "/readyz");

  @Override
  public Optional<Response> answer(Request request) {
    return switch (request.path()) {
      // No cluster's state counts here, since a restart mends no outage.
      case "/healthz" -> Optional.of(Response.text(200, "ok"));
      case "/readyz" -> Optional.of(readiness(health.get()));
      default -> Optional.empty();
    };
  }

  private static Response readiness(Health now) {
    if (now.ready()) {
      return Response.text(200, "ok");
    }
    // A problem may quote a server, whose control characters must not reach a terminal.
    Stream<String> problems =
        now.problems().stream()
            .map(line -> line.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]+", " "));
    return Response.text(
        503, Stream.concat(Stream.of("not ready"), problems).collect(Collectors.joining("\n")));
  }
}
