package dev.lull.benchmarks.contender;

import dev.lull.benchmarks.probe.Caches;
import dev.lull.benchmarks.probe.Fabric8Peers;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import java.io.IOException;
import java.util.List;

/** fabric8's typed informers, with paging and without {@code managedFields}. */
public final class Fabric8Caches extends Caches implements ResourceEventHandler<HasMetadata> {
  private Fabric8Caches() {}

  /** See {@link Caches}. */
  public static void main(String[] arguments) throws Exception {
    new Fabric8Caches().serve(arguments);
  }

  @Override
  protected void start(String kubeconfig, List<String> kinds) throws IOException {
    KubernetesClient client = Fabric8Peers.client(kubeconfig).build();
    kinds.forEach(kind -> inform(client, Fabric8Peers.type(kind)));
  }

  private <T extends HasMetadata> void inform(KubernetesClient client, Class<T> type) {
    client
        .resources(type)
        .inAnyNamespace()
        .withLimit(PAGE)
        .runnableInformer(0)
        .itemStore(Fabric8Peers.strippingStore())
        .addEventHandler(this)
        .start();
  }

  @Override
  public void onAdd(HasMetadata object) {
    added(object.getMetadata().getNamespace(), object.getMetadata().getName());
  }

  @Override
  public void onUpdate(HasMetadata before, HasMetadata object) {
    updated(object.getMetadata().getNamespace(), object.getMetadata().getName());
  }

  @Override
  public void onDelete(HasMetadata object, boolean lastStateUnknown) {}
}
