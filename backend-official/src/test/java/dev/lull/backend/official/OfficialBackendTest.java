package dev.lull.backend.official;

import dev.lull.spi.Backend;
import dev.lull.testkit.contract.BackendContract;
import io.kubernetes.client.openapi.models.V1Container;
import io.kubernetes.client.openapi.models.V1Deployment;
import io.kubernetes.client.openapi.models.V1DeploymentSpec;
import io.kubernetes.client.openapi.models.V1LabelSelector;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1PodSpec;
import io.kubernetes.client.openapi.models.V1PodTemplateSpec;
import java.util.Map;

final class OfficialBackendTest extends BackendContract {
  @Override
  protected Backend backend() {
    return new OfficialBackend();
  }

  @Override
  protected Object deployment(String namespace) {
    Map<String, String> labels = Map.of("app", "web");
    V1PodTemplateSpec pod =
        new V1PodTemplateSpec()
            .metadata(new V1ObjectMeta().labels(labels))
            .spec(new V1PodSpec().addContainersItem(new V1Container().name("web").image("nginx")));
    return new V1Deployment()
        .metadata(new V1ObjectMeta().namespace(namespace).name("web"))
        .spec(
            new V1DeploymentSpec()
                .replicas(0)
                .selector(new V1LabelSelector().matchLabels(labels))
                .template(pod));
  }
}
