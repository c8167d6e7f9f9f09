package dev.lull.benchmarks.sdk;

import dev.lull.benchmarks.probe.Caches;
import dev.lull.benchmarks.probe.Fabric8Peers;
import dev.lull.benchmarks.probe.Sites;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.PrimaryToSecondaryMapper;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/** The operator of {@link Sites} on the SDK, with a hand-written comparison of the status. */
public final class SdkSites implements Reconciler<SdkSites.Site> {
  private final Sites sites = new Sites();

  /** The custom resource. */
  @Group("bench.lull.dev")
  @Version("v1")
  public static final class Site extends CustomResource<Sites.Spec, Sites.Status>
      implements Namespaced {}

  private SdkSites() {}

  /** Runs the operator. The argument is a kubeconfig. */
  public static void main(String[] arguments) throws IOException {
    KubernetesClient client = Fabric8Peers.client(arguments[0]).build();
    Operator operator = new Operator(settings -> settings.withKubernetesClient(client));
    SdkSites reconciler = new SdkSites();
    operator.register(
        reconciler,
        settings ->
            settings
                .settingNamespace(Sites.NAMESPACE)
                .withInformerListLimit(Caches.PAGE)
                .withItemStore(Fabric8Peers.strippingStore()));
    operator.start();
    reconciler.sites.serve();
  }

  @Override
  public List<EventSource<?, Site>> prepareEventSources(EventSourceContext<Site> context) {
    PrimaryToSecondaryMapper<Site> named =
        site -> Set.of(new ResourceID(site.getSpec().deployment(), Sites.NAMESPACE));
    return List.of(
        new InformerEventSource<>(
            InformerEventSourceConfiguration.from(Deployment.class, Site.class)
                .withNamespacesInheritedFromController()
                .withItemStore(Fabric8Peers.strippingStore())
                .withPrimaryToSecondaryMapper(named)
                .withSecondaryToPrimaryMapper(deployment -> Set.of())
                .build(),
            context));
  }

  @Override
  public UpdateControl<Site> reconcile(Site site, Context<Site> context) {
    Deployment deployment = context.getSecondaryResource(Deployment.class).orElseThrow();
    Sites.Status status =
        Sites.Status.of(
            site.getMetadata().getGeneration(),
            site.getSpec(),
            deployment.getStatus().getReadyReplicas());
    boolean differs = !status.equals(site.getStatus());
    sites.reconciled(differs);
    if (!differs) {
      return UpdateControl.noUpdate();
    }
    Site intent = new Site();
    intent.setMetadata(
        new ObjectMetaBuilder()
            .withNamespace(Sites.NAMESPACE)
            .withName(site.getMetadata().getName())
            .build());
    intent.setStatus(status);
    return UpdateControl.patchStatus(intent);
  }
}
