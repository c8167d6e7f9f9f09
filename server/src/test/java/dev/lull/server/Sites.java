package dev.lull.server;

import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Outcome;
import java.util.Objects;

/** The operator that docs/server.md shows. */
final class Sites implements Controller<Site> {
  static Operator operator() {
    return Operator.named("site-operator")
        .add(new Sites())
        .add(Webhook.mutating(Site.class, Sites::withDefaults))
        .add(Webhook.validating(Site.class, Sites::validate))
        .add(Webhook.converting(Site.Beta.class, Site.class, Site.Beta::toV1, Site.Beta::fromV1))
        .add(
            Webhook.converting(
                Site.Alpha.class, Site.Beta.class, Site.Alpha::toBeta, Site.Alpha::fromBeta));
  }

  public static void main(String[] arguments) throws InterruptedException {
    operator().run();
  }

  static Site withDefaults(Site site) {
    Site.Spec spec = site.spec();
    int replicas = Objects.requireNonNullElse(spec.replicas(), 1);
    return new Site(site.metadata(), new Site.Spec(spec.hosts(), replicas, spec.theme()));
  }

  static void validate(Site site, Admission<Site> admission) {
    admission.require(site.spec().replicas() <= 10, "spec.replicas", "must be at most 10");
    if (admission.old().isPresent() && admission.old().get().spec().theme() != null) {
      admission.require(site.spec().theme() != null, "spec.theme", "cannot be removed");
    }
    if (site.spec().replicas() == 0) {
      admission.warn("With 0 replicas the site is offline");
    }
  }

  @Override
  public Outcome reconcile(Site site, Context<Site> context) {
    context.status(new Site.Status("Published", "https://" + site.spec().hosts().get(0)));
    return Outcome.done();
  }
}
