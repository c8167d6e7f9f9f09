package com.example.boot;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;

class LibrariesTest {
  @Test
  void lullLeavesTheApplicationsOwnClientOnFabric8sDefault() {
    assertThat(
            ServiceLoader.load(io.fabric8.kubernetes.client.http.HttpClient.Factory.class).stream())
        .extracting(provider -> provider.type().getSimpleName())
        .containsExactly("Vertx5HttpClientFactory");
  }
}
