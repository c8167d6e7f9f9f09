package com.example.greetings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.model.Metadata;
import dev.lull.testkit.harness.Harness;
import io.fabric8.kubernetes.api.model.ConfigMap;
import org.junit.jupiter.api.Test;

class GreetingsTest {
  @Test
  void writesTheMessageOnce() {
    Greeting greeting = new Greeting(Metadata.named("a"), new Greeting.Spec("world", "Hi"), null);
    try (Harness harness = Harness.of(new Greetings())) {
      harness.reconcile(greeting);

      assertThat(harness.get(ConfigMap.class, "a").getData()).containsEntry("message", "Hi, world");
      harness.assertSecondPassWritesNothing();
    }
  }
}
