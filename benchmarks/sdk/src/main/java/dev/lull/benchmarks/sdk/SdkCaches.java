package dev.lull.benchmarks.sdk;

import dev.lull.benchmarks.probe.Caches;
import dev.lull.benchmarks.probe.Fabric8Peers;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/**
 * The SDK's informer event sources, with paging and without {@code managedFields}. They belong to a
 * reconciler of a kind that has no objects, so nothing is ever reconciled.
 */
public final class SdkCaches extends Caches implements Reconciler<LimitRange> {
  private List<String> kinds = List.of();

  private SdkCaches() {}

  /** See {@link Caches}. */
  public static void main(String[] arguments) throws Exception {
    new SdkCaches().serve(arguments);
  }

  @Override
  protected void start(String kubeconfig, List<String> wanted) throws IOException {
    kinds = wanted;
    KubernetesClient client = Fabric8Peers.client(kubeconfig).build();
    Operator operator = new Operator(settings -> settings.withKubernetesClient(client));
    operator.register(this);
    operator.start();
  }

  @Override
  public List<EventSource<?, LimitRange>> prepareEventSources(
      EventSourceContext<LimitRange> context) {
    return kinds.stream()
        .<EventSource<?, LimitRange>>map(kind -> source(Fabric8Peers.type(kind), context))
        .toList();
  }

  private <T extends HasMetadata> EventSource<T, LimitRange> source(
      Class<T> type, EventSourceContext<LimitRange> context) {
    return new InformerEventSource<>(
        InformerEventSourceConfiguration.from(type, LimitRange.class)
            .withInformerListLimit(PAGE)
            .withItemStore(Fabric8Peers.strippingStore())
            .withSecondaryToPrimaryMapper(object -> Set.of())
            .withOnAddFilter(
                object -> {
                  added(object.getMetadata().getNamespace(), object.getMetadata().getName());
                  return false;
                })
            .withOnUpdateFilter(
                (object, before) -> {
                  updated(object.getMetadata().getNamespace(), object.getMetadata().getName());
                  return false;
                })
            .build(),
        context);
  }

  @Override
  public UpdateControl<LimitRange> reconcile(LimitRange object, Context<LimitRange> context) {
    return UpdateControl.noUpdate();
  }
}
