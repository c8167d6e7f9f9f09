package com.example.sites;

import dev.lull.Cache;
import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Outcome;
import dev.lull.Source;
import dev.lull.model.Condition;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.util.List;
import java.util.Optional;

/** Serves each Site, and lists it in the directory for as long as it exists. */
final class Sites implements Controller<Site> {
  @Override
  public void declare(Declaration<Site> sites) {
    Source<Site> indexed =
        Source.of(Site.class)
            .indexedBy("tls", site -> TlsSecret.of(site).map(Key::toString).stream().toList());
    Cache<RawObject> all = sites.reconciles(indexed).raw();
    sites.watches(
        TlsSecret.ALL,
        secret ->
            all.byIndex("tls", secret.key().toString()).stream().map(RawObject::key).toList());
    for (Class<?> child : List.of(ConfigMap.class, Secret.class, Deployment.class, Service.class)) {
      sites.owns(Source.of(child).labelled(Labels.OF_ANY_SITE));
    }
    sites.watches(Listing.ALL, listing -> List.of(listing.site())).writable();
    sites.cleanUp("example.com/listing", Sites::unlist);
  }

  @Override
  public Outcome reconcile(Site site, Context<Site> context) {
    Optional<TlsSecret> tls = TlsSecret.of(site).flatMap(context.cache(TlsSecret.class)::get);
    if (site.spec().tlsSecret() != null && tls.isEmpty()) {
      String message = "There is no TLS Secret " + site.spec().tlsSecret();
      return report(site, context, Condition.of("Ready", false, "SecretMissing", message));
    }
    if (site.spec().login()) {
      context.createOnce(Secret.withNewPassword(site));
    }
    context.apply(ConfigMap.pagesOf(site));
    ConfigMap.settingsOf(site).ifPresent(context::apply);
    Deployment servers = context.apply(Deployment.of(site, tls));
    context.apply(Service.of(site));
    context.cluster().apply(Listing.of(site));
    context.prune(); // The settings go when nginx's own will do.
    return report(site, context, servers.readiness());
  }

  @Override
  public void onError(Site site, Exception error, Context<Site> context) {
    context.status(
        site.statusWith(Condition.of("Ready", false, "Failed", "" + error.getMessage())));
  }

  private static Outcome report(Site site, Context<Site> context, Condition ready) {
    if (context.status(site.statusWith(ready))) {
      context.event(ready.reason(), ready.message());
    }
    return Outcome.done();
  }

  private static Outcome unlist(Site site, Context<Site> context) {
    // A live read, since no later reconcile would make up for a miss.
    context.cluster().getLive(Listing.class, Listing.keyFor(site)).ifPresent(context::delete);
    return Outcome.done();
  }
}
