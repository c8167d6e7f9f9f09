package dev.lull.spring;

import dev.lull.internal.runtime.DeferredManager;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.web.AdditionalPathsMapper;
import org.springframework.boot.actuate.endpoint.web.WebServerNamespace;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.health.actuate.endpoint.AdditionalHealthEndpointPath;
import org.springframework.boot.health.actuate.endpoint.HealthEndpointGroup;
import org.springframework.boot.health.actuate.endpoint.HealthEndpointGroups;
import org.springframework.boot.health.actuate.endpoint.HealthEndpointGroupsPostProcessor;
import org.springframework.boot.health.actuate.endpoint.HttpCodeStatusMapper;
import org.springframework.boot.health.actuate.endpoint.StatusAggregator;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/**
 * Puts the manager's health into Boot 4's readiness group.
 *
 * <p>An unready manager has a status that Actuator does not know, and so leaves out of every sum.
 * Only the readiness group is taught its meaning. Many Deployments probe the top-level status for
 * liveness, and an outage of the API server must not restart them.
 */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass({HealthIndicator.class, AdditionalPathsMapper.class})
@ConditionalOnBooleanProperty(name = "management.health.lull.enabled", matchIfMissing = true)
final class Boot4Health {
  private static final Status NOT_READY = new Status("NOT_READY");

  @Bean
  HealthIndicator lullHealthIndicator(DeferredManager manager) {
    return () -> {
      if (!manager.isEnabled()) {
        return Health.up().withDetail("enabled", false).build();
      }
      dev.lull.Health health = manager.health();
      return Health.status(health.ready() ? Status.UP : NOT_READY)
          .withDetail("leading", health.leading())
          .withDetail("problems", health.problems())
          .build();
    };
  }

  @Bean
  HealthEndpointGroupsPostProcessor lullReadiness() {
    return Groups::new;
  }

  private record Groups(HealthEndpointGroups groups)
      implements HealthEndpointGroups, AdditionalPathsMapper {
    @Override
    public @Nullable HealthEndpointGroup get(String name) {
      HealthEndpointGroup group = groups.get(name);
      return group != null && name.equals("readiness") ? new Readiness(group) : group;
    }

    @Override
    public HealthEndpointGroup getPrimary() {
      return groups.getPrimary();
    }

    @Override
    public Set<String> getNames() {
      return groups.getNames();
    }

    @Override
    public @Nullable List<String> getAdditionalPaths(EndpointId id, WebServerNamespace namespace) {
      return groups instanceof AdditionalPathsMapper paths
          ? paths.getAdditionalPaths(id, namespace)
          : null;
    }
  }

  private record Readiness(HealthEndpointGroup group) implements HealthEndpointGroup {
    @Override
    public boolean isMember(String name) {
      return name.equals("lull") || group.isMember(name);
    }

    @Override
    public StatusAggregator getStatusAggregator() {
      return statuses ->
          group
              .getStatusAggregator()
              .getAggregateStatus(
                  statuses.stream()
                      .map(status -> status.equals(NOT_READY) ? Status.OUT_OF_SERVICE : status)
                      .collect(Collectors.toSet()));
    }

    @Override
    public boolean showComponents(SecurityContext security) {
      return group.showComponents(security);
    }

    @Override
    public boolean showDetails(SecurityContext security) {
      return group.showDetails(security);
    }

    @Override
    public HttpCodeStatusMapper getHttpCodeStatusMapper() {
      return group.getHttpCodeStatusMapper();
    }

    @Override
    public @Nullable AdditionalHealthEndpointPath getAdditionalPath() {
      return group.getAdditionalPath();
    }
  }
}
