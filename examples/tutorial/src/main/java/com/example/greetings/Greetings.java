package com.example.greetings;

import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Outcome;
import dev.lull.server.Operator;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;

public final class Greetings implements Controller<Greeting> {
  @Override
  public void declare(Declaration<Greeting> greetings) {
    greetings.owns(ConfigMap.class);
  }

  @Override
  public Outcome reconcile(Greeting greeting, Context<Greeting> context) {
    String message = greeting.spec().salutation() + ", " + greeting.spec().name();
    context.apply(
        new ConfigMapBuilder()
            .withNewMetadata()
            .withName(greeting.metadata().name())
            .endMetadata()
            .addToData("message", message)
            .build());
    context.status(new Greeting.Status(message));
    return Outcome.done();
  }

  static Operator operator() {
    return Operator.named("greetings").add(new Greetings());
  }

  public static void main(String[] arguments) throws InterruptedException {
    operator().run();
  }
}
