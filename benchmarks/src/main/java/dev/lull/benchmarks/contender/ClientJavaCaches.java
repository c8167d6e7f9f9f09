package dev.lull.benchmarks.contender;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.gson.reflect.TypeToken;
import dev.lull.benchmarks.probe.Caches;
import dev.lull.benchmarks.probe.RouteSpec;
import io.kubernetes.client.common.KubernetesListObject;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.informer.ListerWatcher;
import io.kubernetes.client.informer.ResourceEventHandler;
import io.kubernetes.client.informer.SharedInformerFactory;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.ApiException;
import io.kubernetes.client.openapi.Pair;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1Deployment;
import io.kubernetes.client.openapi.models.V1ListMeta;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1Pod;
import io.kubernetes.client.openapi.models.V1Secret;
import io.kubernetes.client.util.CallGeneratorParams;
import io.kubernetes.client.util.Config;
import io.kubernetes.client.util.Watch;
import io.kubernetes.client.util.Watchable;
import java.io.IOException;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import okhttp3.Call;

/** client-java's typed informers, with paging. They drop {@code managedFields} by themselves. */
public final class ClientJavaCaches extends Caches {
  private ClientJavaCaches() {}

  /** See {@link Caches}. */
  public static void main(String[] arguments) throws Exception {
    new ClientJavaCaches().serve(arguments);
  }

  @Override
  protected void start(String kubeconfig, List<String> kinds) throws IOException {
    ApiClient client = Config.fromConfig(kubeconfig).setReadTimeout(0);
    SharedInformerFactory informers = new SharedInformerFactory(client);
    for (String kind : kinds) {
      Paging<?> paging =
          switch (kind) {
            case "pods" -> new Paging<>(client, "/api/v1/pods", V1Pod.class);
            case "configmaps" -> new Paging<>(client, "/api/v1/configmaps", V1ConfigMap.class);
            case "secrets" -> new Paging<>(client, "/api/v1/secrets", V1Secret.class);
            case "deployments" ->
                new Paging<>(client, "/apis/apps/v1/deployments", V1Deployment.class);
            case "routes" -> new Paging<>(client, "/apis/bench.lull.dev/v1/routes", Route.class);
            default -> throw new IllegalArgumentException("No model class for " + kind);
          };
      inform(informers, paging);
    }
    informers.startAllRegisteredInformers();
  }

  private <T extends KubernetesObject> void inform(
      SharedInformerFactory informers, Paging<T> kind) {
    informers
        .sharedIndexInformerFor(kind, kind.type(), 0)
        .addEventHandler(
            new ResourceEventHandler<T>() {
              @Override
              public void onAdd(T object) {
                V1ObjectMeta metadata = object.getMetadata();
                added(requireNonNull(metadata.getNamespace()), requireNonNull(metadata.getName()));
              }

              @Override
              public void onUpdate(T before, T object) {
                V1ObjectMeta metadata = object.getMetadata();
                updated(
                    requireNonNull(metadata.getNamespace()), requireNonNull(metadata.getName()));
              }

              @Override
              public void onDelete(T object, boolean lastStateUnknown) {}
            });
  }

  /** client-java's informer asks for one whole list, so the paging is done for it. */
  private record Paging<T extends KubernetesObject>(ApiClient client, String path, Class<T> type)
      implements ListerWatcher<T, Page<T>> {
    @Override
    public Page<T> list(CallGeneratorParams unused) throws ApiException {
      Type pageType = TypeToken.getParameterized(Page.class, type).getType();
      List<T> items = new ArrayList<>();
      V1ListMeta metadata = new V1ListMeta()._continue("");
      do {
        Call call = get(new Pair("limit", "" + PAGE), new Pair("continue", metadata.getContinue()));
        Page<T> page = client.<Page<T>>execute(call, pageType).getData();
        items.addAll(page.items());
        metadata = page.metadata();
      } while (!Strings.isNullOrEmpty(metadata.getContinue()));
      return new Page<>("v1", "List", metadata, items);
    }

    @Override
    public Watchable<T> watch(CallGeneratorParams from) throws ApiException {
      return Watch.createWatch(
          client,
          get(
              new Pair("watch", "true"),
              new Pair("resourceVersion", from.resourceVersion),
              new Pair("timeoutSeconds", "" + from.timeoutSeconds)),
          TypeToken.getParameterized(Watch.Response.class, type).getType());
    }

    private Call get(Pair... query) throws ApiException {
      return client.buildCall(
          null,
          path,
          "GET",
          new ArrayList<>(List.of(query)),
          new ArrayList<>(),
          null,
          new HashMap<>(Map.of("Accept", "application/json")),
          new HashMap<>(),
          new HashMap<>(),
          new String[] {"BearerToken"},
          null);
    }
  }

  private record Page<T extends KubernetesObject>(
      String apiVersion, String kind, V1ListMeta metadata, List<T> items)
      implements KubernetesListObject {
    @Override
    public V1ListMeta getMetadata() {
      return metadata;
    }

    @Override
    public List<T> getItems() {
      return items;
    }

    @Override
    public String getApiVersion() {
      return apiVersion;
    }

    @Override
    public String getKind() {
      return kind;
    }
  }

  private record Route(String apiVersion, String kind, V1ObjectMeta metadata, RouteSpec spec)
      implements KubernetesObject {
    @Override
    public V1ObjectMeta getMetadata() {
      return metadata;
    }

    @Override
    public String getApiVersion() {
      return apiVersion;
    }

    @Override
    public String getKind() {
      return kind;
    }
  }
}
