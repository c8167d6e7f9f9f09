package com.example.quarkus;

import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Outcome;
import dev.lull.Source;
import dev.lull.model.Json;
import dev.lull.model.LabelSelector;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1Secret;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.control.ActivateRequestContext;
import java.nio.charset.StandardCharsets;

/** Keeps a Secret for each labelled ConfigMap. It mixes both clients' classes, to link both. */
@ApplicationScoped
class Greetings implements Controller<ConfigMap> {
  private final Greeter greeter;

  Greetings(Greeter greeter) {
    this.greeter = greeter;
  }

  @Override
  public void declare(Declaration<ConfigMap> declaration) {
    declaration
        .reconciles(Source.of(ConfigMap.class).labelled(LabelSelector.of("greet", "yes")))
        .writable();
    declaration.owns(V1Secret.class);
  }

  @Override
  @ActivateRequestContext
  public Outcome reconcile(ConfigMap map, Context<ConfigMap> context) {
    String greeting = greeter.greet(map.getData().getOrDefault("name", "stranger"));
    context.apply(
        new V1Secret()
            .metadata(new V1ObjectMeta().name(map.getMetadata().getName()))
            .putDataItem("greeting", greeting.getBytes(StandardCharsets.UTF_8)));
    context.patch(map, Json.object("{\"metadata\": {\"labels\": {\"greeted\": \"yes\"}}}"));
    return Outcome.done();
  }
}
