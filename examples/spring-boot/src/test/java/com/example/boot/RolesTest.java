package com.example.boot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Manager;
import dev.lull.model.Key;
import dev.lull.spring.RbacRules;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;

@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.NONE)
class RolesTest {
  @Test
  void writesTheRoles(@Autowired RbacRules rules) throws IOException {
    Path file = Path.of("target/roles.yaml");
    Files.writeString(file, rules.yaml(Key.of("default", "greetings")));
    assertThat(file).content().contains("secrets", "leases");
  }

  @Test
  void aTestThatNamesNoClusterRunsNoController(@Autowired Manager manager) {
    assertThat(manager.health().problems()).containsExactly("not enabled");
  }
}
