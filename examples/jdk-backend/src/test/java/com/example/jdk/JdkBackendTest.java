package com.example.jdk;

import dev.lull.model.Json;
import dev.lull.spi.Backend;
import dev.lull.testkit.contract.BackendContract;
import org.junit.jupiter.api.Tag;

@Tag("long")
class JdkBackendTest extends BackendContract {
  @Override
  protected Backend backend() {
    return new JdkBackend();
  }

  @Override
  protected Object deployment(String namespace) {
    return Json.object(
        """
        {"apiVersion": "apps/v1", "kind": "Deployment",
         "metadata": {"namespace": "%s", "name": "web"},
         "spec": {"replicas": 0, "selector": {"matchLabels": {"app": "web"}},
                  "template": {"metadata": {"labels": {"app": "web"}},
                               "spec": {"containers": [{"name": "web", "image": "nginx"}]}}}}
        """
            .formatted(namespace));
  }
}
