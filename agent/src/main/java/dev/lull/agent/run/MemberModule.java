package dev.lull.agent.run;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.ProvidesIntoSet;
import dev.lull.agent.config.Configuration;
import dev.lull.controllers.fleet.Fleet;
import jakarta.inject.Singleton;
import java.util.List;

/** {@code --controllers member}: the agent of a member that pulls, which needs no CRD there. */
final class MemberModule extends AbstractModule {
  /** Not the hub agent's, so that on a cluster that has both, both can lead. */
  static final String LEASE = "lull-member";

  @ProvidesIntoSet
  @Singleton
  Feature member(Configuration configuration) {
    return new Feature(
        Fleet.memberControllers(configuration.fleet(), configuration.access()), List.of());
  }
}
