package dev.lull.controllers.identity;

import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Loop;
import dev.lull.Outcome;
import dev.lull.RbacRule;
import dev.lull.Source;
import dev.lull.model.ApiException;
import dev.lull.model.Freshness;
import dev.lull.model.Key;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Decides from the caches what the Pod at an address may have. It is a controller so as to have
 * those caches, on standby replicas too, and to hear when a Pod gets its address.
 */
final class Authoriser implements Controller<Pod> {
  private static final String BY_ADDRESS = "address";

  private final IdentitySettings settings;
  private final Object podsChanged = new Object();
  private volatile @Nullable Caches caches;
  private volatile @Nullable Cluster cluster;

  private record Caches(Cache<Pod> pods, Cache<ServiceAccount> accounts, Entitlements entitled) {
    boolean areInStep() {
      return Stream.of(
              pods, accounts, entitled.identities(), entitled.bindings(), entitled.exceptions())
          .map(cache -> cache.freshness().state())
          .allMatch(
              state -> state == Freshness.State.CURRENT || state == Freshness.State.CATCHING_UP);
    }

    List<Pod> podsAt(InetAddress address) {
      return pods.byIndex(BY_ADDRESS, Pod.spelling(address));
    }
  }

  Authoriser(IdentitySettings settings) {
    this.settings = settings;
  }

  @Override
  public void declare(Declaration<Pod> declaration) {
    declaration.name("identity-tokens");
    declaration.readOnly();
    for (String namespace : settings.namespaces()) {
      declaration.needs(RbacRule.of("", "serviceaccounts/token", "create").inNamespace(namespace));
    }
    Source<Pod> pods =
        settings.node().map(node -> Pod.SOURCE.where("spec.nodeName", node)).orElse(Pod.SOURCE);
    caches =
        new Caches(
            declaration.reconciles(pods.indexedBy(BY_ADDRESS, Pod::addresses)),
            declaration.reads(ServiceAccount.SOURCE),
            new Entitlements(
                declaration.reads(Identity.class),
                declaration.reads(IdentityBinding.SOURCE),
                declaration.reads(IdentityException.SOURCE)));
  }

  @Override
  public void start(Cluster started, Loop loop) {
    cluster = started;
  }

  @Override
  public void stop() {
    cluster = null;
  }

  @Override
  public Outcome reconcile(Pod pod, Context<Pod> context) {
    return wakeCallers();
  }

  @Override
  public Outcome gone(Key key, Cluster unused) {
    return wakeCallers();
  }

  /**
   * Waits, up to a limit, until exactly one Pod has an address. A container can start before the
   * kubelet has reported its address, or that the address's last Pod has ended.
   */
  void awaitPodAt(InetAddress address, Duration limit) throws InterruptedException {
    long deadline = System.nanoTime() + limit.toNanos();
    synchronized (podsChanged) {
      for (long left = limit.toNanos();
          left > 0 && inStep().filter(known -> known.podsAt(address).size() != 1).isPresent();
          left = deadline - System.nanoTime()) {
        TimeUnit.NANOSECONDS.timedWait(podsChanged, left);
      }
    }
  }

  /** Decides afresh. No verdict is remembered, so none outlives what it was made from. */
  Verdict decide(InetAddress caller, String audience, Optional<String> named) {
    Caches known = inStep().orElse(null);
    if (known == null) {
      return new Verdict.Unknown();
    }
    List<Pod> pods = known.podsAt(caller);
    if (pods.size() != 1) {
      return new Verdict.Denied(pods.size() + " live Pods have this address");
    }
    List<Identity> identities =
        known.entitled().of(pods.get(0)).stream()
            .filter(identity -> named.map(identity.name()::equals).orElse(true))
            .toList();
    if (identities.isEmpty()) {
      return new Verdict.Denied("the Pod " + pods.get(0).metadata().name() + " lacks the identity");
    }
    if (identities.size() > 1) {
      return new Verdict.Ambiguous(identities.stream().map(Identity::name).toList());
    }
    Identity identity = identities.get(0);
    Optional<ServiceAccount> account = known.accounts().get(identity.serviceAccount());
    if (account.isEmpty()
        || !account.get().allows(audience)
        || !identity.spec().audiences().contains(audience)) {
      return new Verdict.Denied("the Identity " + identity.key() + " is not for this audience");
    }
    // The derived roles say the same, but the agent may have been given wider ones.
    String namespace = identity.metadata().namespace();
    if (!settings.namespaces().isEmpty() && !settings.namespaces().contains(namespace)) {
      return new Verdict.Unlisted(namespace);
    }
    return new Verdict.Grant(
        identity.serviceAccount(),
        account.get().metadata().uid(),
        audience,
        identity.spec().tokenSeconds());
  }

  /** As {@link Cluster#requestToken}, which only a started controller can reach. */
  ObjectNode requestToken(Key account, ObjectNode spec) {
    Cluster running = cluster;
    if (running == null) {
      throw new ApiException("Closed", "The identity controller is not running", null);
    }
    return running.requestToken(account, spec);
  }

  private Optional<Caches> inStep() {
    return Optional.ofNullable(cluster == null ? null : caches).filter(Caches::areInStep);
  }

  private Outcome wakeCallers() {
    synchronized (podsChanged) {
      podsChanged.notifyAll();
    }
    return Outcome.done();
  }
}
