package dev.lull.benchmarks.probe;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.informers.cache.BasicItemStore;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.fabric8.kubernetes.client.informers.cache.ItemStore;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** How both peers that rest on fabric8 are set up. */
public final class Fabric8Peers {
  private Fabric8Peers() {}

  /** The varied set's custom resource. */
  @Group("bench.lull.dev")
  @Version("v1")
  public static final class Route extends CustomResource<RouteSpec, Void> implements Namespaced {}

  /** A builder for the kubeconfig's cluster. */
  public static KubernetesClientBuilder client(String kubeconfig) throws IOException {
    Config config = Config.fromKubeconfig(Files.readString(Path.of(kubeconfig)));
    // On a busy machine a page outlasts the default of 10 s, and the informer then stops for good.
    config.setRequestTimeout(300_000);
    return new KubernetesClientBuilder().withConfig(config);
  }

  /** The model class for a plural name. */
  public static Class<? extends HasMetadata> type(String kind) {
    return switch (kind) {
      case "pods" -> Pod.class;
      case "deployments" -> Deployment.class;
      case "configmaps" -> ConfigMap.class;
      case "secrets" -> Secret.class;
      case "routes" -> Route.class;
      default -> throw new IllegalArgumentException("No model class for " + kind);
    };
  }

  /** The usual store, but without {@code managedFields}. */
  public static <T extends HasMetadata> ItemStore<T> strippingStore() {
    return new BasicItemStore<T>(Cache::metaNamespaceKeyFunc) {
      @Override
      public T put(String key, T object) {
        object.getMetadata().setManagedFields(null);
        return super.put(key, object);
      }
    };
  }
}
