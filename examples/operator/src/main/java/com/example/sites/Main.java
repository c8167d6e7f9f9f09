package com.example.sites;

import dev.lull.server.Operator;
import dev.lull.server.Webhook;

/** Runs the operator. The build derives the install manifests from {@link #operator}. */
public final class Main {
  private Main() {}

  /** Takes no arguments. */
  public static void main(String[] arguments) throws InterruptedException {
    operator().run();
  }

  static Operator operator() {
    return Operator.named("site-operator")
        .namespace(Listing.NAMESPACE)
        .add(new Sites())
        .add(Webhook.validating(Site.class, Site::validate))
        .add(Webhook.converting(OldSite.class, Site.class, OldSite::toV1, OldSite::fromV1));
  }
}
