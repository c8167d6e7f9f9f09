package dev.lull.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Manager;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

@SpringJUnitConfig(LullAutoConfiguration.class)
class PlainSpringTest {
  @Test
  void runsNoController(@Autowired Manager manager) {
    assertThat(manager.health().problems()).containsExactly("not enabled");
  }
}
