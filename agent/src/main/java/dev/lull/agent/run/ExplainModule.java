package dev.lull.agent.run;

import com.google.inject.AbstractModule;
import com.google.inject.Provides;
import com.google.inject.multibindings.ProvidesIntoSet;
import dev.lull.Manager;
import dev.lull.agent.config.Configuration;
import dev.lull.server.Route;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;

/** {@code /explain}, which with {@code --shard} speaks for all replicas. */
final class ExplainModule extends AbstractModule {
  @Provides
  @Singleton
  ExplainExchange exchange(
      Configuration configuration, Provider<Manager> manager, Provider<Replica> replica) {
    return new ExplainExchange(configuration, key -> manager.get().explain(key), replica::get);
  }

  @ProvidesIntoSet
  Feature questions(Configuration configuration, Provider<ExplainExchange> exchange) {
    return new Feature(
        configuration.shard.on() ? List.of(new QuestionController(exchange.get())) : List.of(),
        List.of());
  }

  @ProvidesIntoSet
  Route explain(
      Configuration configuration,
      Manager manager,
      Replica replica,
      Provider<ExplainExchange> exchange) {
    return configuration.shard.on()
        ? Route.explain(manager, exchange.get()::ask)
        : Route.explain(
            manager, Map.of("replica", replica, "sharded", false, "problems", List.of()));
  }
}
