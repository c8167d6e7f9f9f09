package dev.lull.server;

import dev.lull.Manager;
import dev.lull.model.Key;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Answers some paths of a {@link Server}, on one of its few workers. So be brief. */
@FunctionalInterface
public interface Route {
  /** The answer to a GET or HEAD; empty if the path is another route's. */
  Optional<Response> answer(Request request);

  /** {@code /healthz}, which is always 200, and {@code /readyz}, which follows the manager. */
  static Route probes(Manager manager) {
    return new ProbeRoute(manager::health);
  }

  /** {@code /metrics}, in Prometheus' text format. */
  static Route metrics(PrometheusMeterRegistry meters) {
    return request ->
        request.path().equals("/metrics")
            ? Optional.of(
                Response.of(200, "text/plain; version=0.0.4; charset=utf-8", meters.scrape()))
            : Optional.empty();
  }

  /** {@code /explain?kind=site&namespace=shop&name=web}, with {@link Manager#explain} as JSON. */
  static Route explain(Manager manager) {
    return explain(manager, Map.of());
  }

  /** As {@link #explain(Manager)}, with more fields in each answer, such as who gives it. */
  static Route explain(Manager manager, Map<String, ?> moreFields) {
    Map<String, ?> fields = Map.copyOf(moreFields);
    return explain(manager, key -> new Explained(manager.explain(key), fields));
  }

  /** As {@link #explain(Manager)}, from another source, such as all of a group's shards. */
  static Route explain(Manager manager, Function<Key, Explained> source) {
    return new ExplainRoute(manager, source);
  }
}
