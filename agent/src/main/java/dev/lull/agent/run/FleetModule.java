package dev.lull.agent.run;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.ProvidesIntoSet;
import dev.lull.agent.config.Configuration;
import dev.lull.controllers.fleet.Fleet;
import dev.lull.controllers.fleet.api.FleetCrds;
import dev.lull.controllers.fleet.config.FleetSettings;
import jakarta.inject.Singleton;

/** {@code --controllers fleet}. */
final class FleetModule extends AbstractModule {
  @ProvidesIntoSet
  @Singleton
  Feature fleet(Configuration configuration) {
    FleetSettings settings = configuration.fleet();
    return new Feature(
        configuration.shard.on() ? Fleet.shardedControllers(settings) : Fleet.controllers(settings),
        FleetCrds.kinds());
  }
}
