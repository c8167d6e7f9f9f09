package dev.lull.benchmarks.contender;

import static java.util.Objects.requireNonNull;

import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Outcome;
import dev.lull.Source;
import dev.lull.benchmarks.probe.Sites;
import dev.lull.model.ApiKind;
import dev.lull.model.Key;
import dev.lull.model.Metadata;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.kubernetes.client.openapi.models.V1Deployment;
import java.util.function.ToIntFunction;

/**
 * The operator of {@link Sites} on Lull. The arguments are a kubeconfig and a backend.
 *
 * @param <D> the Deployment class of the backend's client
 */
public final class LullSites<D> implements Controller<LullSites.Site> {
  private final Sites sites = new Sites();
  private final Class<D> deployments;
  private final ToIntFunction<D> readyReplicas;

  @ApiKind(group = "bench.lull.dev", version = "v1")
  record Site(Metadata metadata, Sites.Spec spec) {}

  private LullSites(Class<D> deployments, ToIntFunction<D> readyReplicas) {
    this.deployments = deployments;
    this.readyReplicas = readyReplicas;
  }

  /** Runs the operator. */
  public static void main(String[] arguments) {
    LullSites<?> operator =
        arguments[1].equals("fabric8")
            ? new LullSites<>(Deployment.class, each -> each.getStatus().getReadyReplicas())
            : new LullSites<>(
                V1Deployment.class,
                each -> requireNonNull(requireNonNull(each.getStatus()).getReadyReplicas()));
    Managers.builder(arguments[0], arguments[1]).add(operator).start();
    operator.sites.serve();
  }

  @Override
  public void declare(Declaration<Site> declaration) {
    declaration.reconciles(Source.of(Site.class).inNamespace(Sites.NAMESPACE));
    declaration.reads(Source.of(deployments).inNamespace(Sites.NAMESPACE));
  }

  @Override
  public Outcome reconcile(Site site, Context<Site> context) {
    Key named = Key.of(Sites.NAMESPACE, site.spec().deployment());
    int ready = readyReplicas.applyAsInt(context.cache(deployments).get(named).orElseThrow());
    sites.reconciled(
        context.status(Sites.Status.of(site.metadata().generation(), site.spec(), ready)));
    return Outcome.done();
  }
}
