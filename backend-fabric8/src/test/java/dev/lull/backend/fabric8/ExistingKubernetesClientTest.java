package dev.lull.backend.fabric8;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.testkit.contract.ExistingClientContract;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import io.fabric8.kubernetes.client.okhttp.OkHttpClientFactory;
import io.fabric8.kubernetes.client.vertx5.Vertx5HttpClientFactory;
import org.junit.jupiter.api.Nested;

/** An application's client may be on any of fabric8's HTTP implementations. */
class ExistingKubernetesClientTest {
  @Nested
  class OnVertx extends On {
    OnVertx() {
      super(new Vertx5HttpClientFactory());
    }
  }

  @Nested
  class OnJdk extends On {
    OnJdk() {
      super(new JdkHttpClientFactory());
    }
  }

  @Nested
  class OnOkHttp extends On {
    OnOkHttp() {
      super(new OkHttpClientFactory());
    }
  }

  abstract static class On extends ExistingClientContract<KubernetesClient> {
    private final HttpClient.Factory http;

    On(HttpClient.Factory http) {
      super(new Fabric8Backend());
      this.http = http;
    }

    @Override
    protected KubernetesClient newClient(String kubeconfig) {
      return new KubernetesClientBuilder()
          .withConfig(Config.fromKubeconfig(kubeconfig))
          .withHttpClientFactory(http)
          .build();
    }

    @Override
    protected void readNamespace(KubernetesClient client, String name) {
      assertThat(client.namespaces().withName(name).get()).isNotNull();
    }

    @Override
    protected void close(KubernetesClient client) {
      client.close();
    }
  }
}
