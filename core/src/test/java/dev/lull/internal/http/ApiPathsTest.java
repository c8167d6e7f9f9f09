package dev.lull.internal.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.discovery.ApiResource;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ApiPathsTest {
  private static final ApiResource PODS =
      new ApiResource(Kind.of("v1", "Pod"), "pods", true, Set.of(), Set.of());

  @Test
  void aNameStaysAName() {
    assertThat(ApiPaths.object(PODS, Key.of("a b", "x?watch=1#%")))
        .isEqualTo("/api/v1/namespaces/a%20b/pods/x%3Fwatch=1%23%25");
    assertThat(ApiPaths.query("labelSelector", "a=b&c", "continue", ""))
        .isEqualTo("?labelSelector=a%3Db%26c");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ".", "..", "../secrets"})
  void aNameThatWouldLeadElsewhereIsRefused(String name) {
    assertThatThrownBy(() -> ApiPaths.object(PODS, Key.of("ns", name)))
        .hasMessageContaining("cannot be a name");
  }
}
