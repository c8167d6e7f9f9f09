package com.example.sites;

import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Outcome;
import dev.lull.Source;
import dev.lull.model.Condition;
import java.util.List;

/** Serves each Site, and lists it in the directory for as long as it exists. */
final class Sites implements Controller<Site> {
  static final String NAMESPACE = "sites";

  @Override
  public void declare(Declaration<Site> sites) {
    sites.owns(Source.of(ConfigMap.class).labelled(Labels.OF_ANY_SITE));
    sites.owns(Source.of(Deployment.class).labelled(Labels.OF_ANY_SITE));
    sites.owns(Source.of(Service.class).labelled(Labels.OF_ANY_SITE));
    sites.watches(Listing.ALL, listing -> List.of(listing.site())).writable();
    sites.cleanUp("example.com/listing", Sites::unlist);
  }

  @Override
  public Outcome reconcile(Site site, Context<Site> context) {
    context.apply(ConfigMap.of(site));
    Deployment servers = context.apply(Deployment.of(site));
    String url = context.apply(Service.of(site)).url();
    context.cluster().apply(Listing.of(site, url));

    Condition ready = servers.readiness().atGeneration(site.metadata().generation());
    if (context.status(new Site.Status(url, List.of(ready)))) {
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
