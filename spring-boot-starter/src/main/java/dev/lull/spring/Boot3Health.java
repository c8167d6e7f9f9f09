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
import org.springframework.boot.actuate.health.AdditionalHealthEndpointPath;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthEndpointGroup;
import org.springframework.boot.actuate.health.HealthEndpointGroups;
import org.springframework.boot.actuate.health.HealthEndpointGroupsPostProcessor;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.actuate.health.HttpCodeStatusMapper;
import org.springframework.boot.actuate.health.Status;
import org.springframework.boot.actuate.health.StatusAggregator;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** {@link Boot4Health} for Boot 3.5, which has the same types in another package. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(HealthIndicator.class)
@ConditionalOnBooleanProperty(name = "management.health.lull.enabled", matchIfMissing = true)
final class Boot3Health {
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
