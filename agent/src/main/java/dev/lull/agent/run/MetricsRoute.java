package dev.lull.agent.run;

import dev.lull.agent.http.Request;
import dev.lull.agent.http.Response;
import dev.lull.agent.http.Route;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import jakarta.inject.Inject;
import java.util.Optional;

/** {@code /metrics}, in Prometheus' text format. */
final class MetricsRoute implements Route {
  private final PrometheusMeterRegistry meters;

  @Inject
  MetricsRoute(PrometheusMeterRegistry meters) {
    this.meters = meters;
  }

  @Override
  public Optional<Response> answer(Request request) {
    return request.path().equals("/metrics")
        ? Optional.of(Response.of(200, "text/plain; version=0.0.4; charset=utf-8", meters.scrape()))
        : Optional.empty();
  }
}
