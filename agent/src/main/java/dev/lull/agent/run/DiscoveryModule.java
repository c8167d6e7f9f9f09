package dev.lull.agent.run;

import com.google.inject.AbstractModule;
import com.google.inject.Provides;
import com.google.inject.multibindings.ProvidesIntoSet;
import dev.lull.agent.config.Configuration;
import dev.lull.controllers.discovery.DiscoverySettings;
import dev.lull.controllers.discovery.MergedDiscovery;
import dev.lull.server.Response;
import dev.lull.server.Route;
import jakarta.inject.Singleton;
import java.util.List;

/** {@code --controllers discovery}, with {@code /api} and {@code /apis}. */
final class DiscoveryModule extends AbstractModule {
  @Provides
  @Singleton
  MergedDiscovery discovery(Configuration configuration) {
    return new MergedDiscovery(
        new DiscoverySettings(
            configuration.discoveryClientCert,
            configuration.discoveryClientKey,
            configuration.discoveryInterval,
            DiscoverySettings.DEFAULT.changeDelay(),
            DiscoverySettings.DEFAULT.timeLimit()));
  }

  @ProvidesIntoSet
  Feature feature(MergedDiscovery discovery) {
    return new Feature(List.of(discovery.controller()), List.of());
  }

  @ProvidesIntoSet
  Route documents(MergedDiscovery discovery) {
    return request ->
        discovery
            .serve(request.path(), request.header("Accept"), request.header("If-None-Match"))
            .map(reply -> new Response(reply.status(), reply.headers(), reply.body()));
  }
}
