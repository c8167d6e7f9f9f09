package dev.lull.quarkus;

import dev.lull.Health;
import dev.lull.Manager;
import dev.lull.internal.runtime.DeferredManager;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.HealthCheckResponseBuilder;
import org.eclipse.microprofile.health.Readiness;

/** The manager's health. It is no part of liveness, because a restart ends no outage. */
@Readiness
@Singleton
final class LullReadiness implements HealthCheck {
  private final Manager manager;

  LullReadiness(Manager manager) {
    this.manager = manager;
  }

  @Override
  public HealthCheckResponse call() {
    HealthCheckResponseBuilder response = HealthCheckResponse.named("lull");
    if (manager instanceof DeferredManager deferred && !deferred.isEnabled()) {
      return response.up().withData("enabled", false).build();
    }
    Health health = manager.health();
    return response
        .status(health.ready())
        .withData("leading", health.leading())
        .withData("problems", String.join("; ", health.problems()))
        .build();
  }
}
