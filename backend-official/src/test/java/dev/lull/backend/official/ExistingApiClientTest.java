package dev.lull.backend.official;

import dev.lull.testkit.contract.ExistingClientContract;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.apis.CoreV1Api;
import io.kubernetes.client.util.Config;
import java.io.IOException;
import java.io.StringReader;

class ExistingApiClientTest extends ExistingClientContract<ApiClient> {
  ExistingApiClientTest() {
    super(new OfficialBackend());
  }

  @Override
  protected ApiClient newClient(String kubeconfig) throws IOException {
    return Config.fromConfig(new StringReader(kubeconfig));
  }

  @Override
  protected void readNamespace(ApiClient client, String name) throws Exception {
    new CoreV1Api(client).readNamespace(name).execute();
  }

  @Override
  protected void close(ApiClient client) {
    client.getHttpClient().connectionPool().evictAll();
  }
}
