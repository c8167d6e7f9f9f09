package com.example.boot;

import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Outcome;
import dev.lull.Source;
import dev.lull.model.LabelSelector;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1Secret;
import java.nio.charset.StandardCharsets;
import org.springframework.stereotype.Component;

/** Keeps a Secret for each labelled ConfigMap. It mixes both clients' classes, to link both. */
@Component
class Greetings implements Controller<ConfigMap> {
  private final Greeter greeter;

  Greetings(Greeter greeter) {
    this.greeter = greeter;
  }

  @Override
  public void declare(Declaration<ConfigMap> declaration) {
    declaration.reconciles(Source.of(ConfigMap.class).labelled(LabelSelector.of("greet", "yes")));
    declaration.owns(V1Secret.class);
  }

  @Override
  public Outcome reconcile(ConfigMap map, Context<ConfigMap> context) {
    String greeting = greeter.greet(map.getData().getOrDefault("name", "stranger"));
    context.apply(
        new V1Secret()
            .metadata(new V1ObjectMeta().name(map.getMetadata().getName()))
            .putDataItem("greeting", greeting.getBytes(StandardCharsets.UTF_8)));
    return Outcome.done();
  }
}
