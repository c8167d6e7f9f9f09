package dev.lull.agent.run;

import dev.lull.agent.http.Request;
import dev.lull.agent.http.Response;
import dev.lull.agent.http.Route;
import dev.lull.agent.view.FleetSnapshot;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;

/** {@code /metrics}, in Prometheus' text format. */
final class MetricsRoute implements Route {
  private final PrometheusMeterRegistry meters;
  private final Supplier<FleetSnapshot> fleet;
  private final FleetMeters fleetMeters;

  @Inject
  MetricsRoute(PrometheusMeterRegistry meters, Supplier<FleetSnapshot> fleet) {
    this.meters = meters;
    this.fleet = fleet;
    this.fleetMeters = new FleetMeters(meters);
  }

  @Override
  public Optional<Response> answer(Request request) {
    return request.path().equals("/metrics")
        ? Optional.of(Response.of(200, "text/plain; version=0.0.4; charset=utf-8", scrape()))
        : Optional.empty();
  }

  /** A refresh replaces each series, so a scrape beside it would miss some. */
  private synchronized String scrape() {
    fleetMeters.refresh(fleet.get(), Instant.now());
    return meters.scrape();
  }
}
