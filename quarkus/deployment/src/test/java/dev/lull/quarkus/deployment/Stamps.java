package dev.lull.quarkus.deployment;

import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Manager;
import dev.lull.Outcome;
import dev.lull.Source;
import dev.lull.model.ApiKind;
import dev.lull.model.Json;
import dev.lull.model.Metadata;
import jakarta.inject.Singleton;
import java.util.Map;

/** Writes into each ConfigMap what it sees of the application. */
@Singleton
class Stamps implements Controller<Stamps.ConfigMap> {
  private final Manager manager;

  @ApiKind(version = "v1")
  record ConfigMap(Metadata metadata) {}

  Stamps(Manager manager) {
    this.manager = manager;
  }

  @Override
  public void declare(Declaration<ConfigMap> maps) {
    maps.reconciles(Source.of(ConfigMap.class)).writable();
  }

  @Override
  public Outcome reconcile(ConfigMap map, Context<ConfigMap> context) throws Exception {
    Class<?> found =
        Thread.currentThread().getContextClassLoader().loadClass(Stamps.class.getName());
    String stamp = "first " + found.equals(Stamps.class) + " " + manager.health().leading();
    context.patch(map, Json.MAPPER.valueToTree(Map.of("data", Map.of("stamp", stamp))));
    return Outcome.done();
  }
}
