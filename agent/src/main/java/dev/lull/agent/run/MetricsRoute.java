package dev.lull.agent.run;

import dev.lull.agent.view.FleetSnapshot;
import dev.lull.server.Request;
import dev.lull.server.Response;
import dev.lull.server.Route;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;

/** {@code /metrics}, with the fleet's figures brought up to date. */
final class MetricsRoute implements Route {
  private final Route metrics;
  private final Supplier<FleetSnapshot> fleet;
  private final FleetMeters fleetMeters;

  @Inject
  MetricsRoute(PrometheusMeterRegistry meters, Supplier<FleetSnapshot> fleet) {
    this.metrics = Route.metrics(meters);
    this.fleet = fleet;
    this.fleetMeters = new FleetMeters(meters);
  }

  @Override
  public Optional<Response> answer(Request request) {
    return request.path().equals("/metrics") ? scrape(request) : Optional.empty();
  }

  /** A refresh replaces each series, so a scrape beside it would miss some. */
  private synchronized Optional<Response> scrape(Request request) {
    fleetMeters.refresh(fleet.get(), Instant.now());
    return metrics.answer(request);
  }
}
