package dev.lull.agent.run;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.ProvidesIntoSet;
import dev.lull.Manager;
import dev.lull.server.Route;
import java.util.Map;

/** {@code /explain}. */
final class ExplainModule extends AbstractModule {
  @ProvidesIntoSet
  Route explain(Manager manager, Replica replica) {
    return Route.explain(manager, Map.of("replica", replica));
  }
}
