package dev.lull.controllers.identity;

import static java.util.Objects.requireNonNull;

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
import java.time.Instant;
import java.time.InstantSource;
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
final class TokenAuthorizer implements Controller<Pod> {
  private static final String BY_ADDRESS = "address";

  private final IdentitySettings settings;
  private final Object podsChanged = new Object();
  private volatile @Nullable Caches caches;
  private volatile @Nullable Cluster cluster;
  private volatile @Nullable InstantSource clock;

  private record Caches(Cache<Pod> pods, Cache<ServiceAccount> accounts, Entitlements entitled) {
    boolean areCurrent() {
      return Stream.of(
              pods, accounts, entitled.identities(), entitled.bindings(), entitled.exceptions())
          .map(cache -> cache.freshness().state())
          .allMatch(
              state -> state == Freshness.State.CURRENT || state == Freshness.State.CATCHING_UP);
    }

    List<Pod> podsAt(InetAddress address) {
      return pods.byIndex(BY_ADDRESS, Pod.canonical(address));
    }
  }

  TokenAuthorizer(IdentitySettings settings) {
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
    clock = started.clock();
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
          left > 0
              && currentCaches().filter(known -> known.podsAt(address).size() != 1).isPresent();
          left = deadline - System.nanoTime()) {
        TimeUnit.NANOSECONDS.timedWait(podsChanged, left);
      }
    }
  }

  /** Decides from the caches on every call, so a withdrawn identity stops working at once. */
  Decision decide(InetAddress caller, String audience, Optional<String> named) {
    Caches known = currentCaches().orElse(null);
    if (known == null) {
      return new Decision.Unknown();
    }
    List<Pod> pods = known.podsAt(caller);
    if (pods.size() != 1) {
      return new Decision.Denied(pods.size() + " live Pods have this address");
    }
    List<Identity> identities =
        known.entitled().of(pods.get(0)).stream()
            .filter(identity -> named.map(identity.name()::equals).orElse(true))
            .toList();
    if (identities.isEmpty()) {
      return new Decision.Denied(
          "the Pod " + pods.get(0).metadata().name() + " lacks the identity");
    }
    if (identities.size() > 1) {
      return new Decision.Ambiguous(identities.stream().map(Identity::name).toList());
    }
    Identity identity = identities.get(0);
    Optional<ServiceAccount> account = known.accounts().get(identity.serviceAccount());
    if (account.isEmpty()
        || !account.get().allows(audience)
        || !identity.spec().audiences().contains(audience)) {
      return new Decision.Denied("the Identity " + identity.key() + " is not for this audience");
    }
    // Checked here as well as by RBAC, since the agent may have been given wider roles.
    String namespace = identity.metadata().namespace();
    if (!settings.namespaces().isEmpty() && !settings.namespaces().contains(namespace)) {
      return new Decision.NamespaceNotAllowed(namespace);
    }
    return new Decision.Grant(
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

  /** The manager's time. Nothing is granted before the controller has started, so it is known. */
  Instant now() {
    return requireNonNull(clock).instant();
  }

  private Optional<Caches> currentCaches() {
    return Optional.ofNullable(cluster == null ? null : caches).filter(Caches::areCurrent);
  }

  private Outcome wakeCallers() {
    synchronized (podsChanged) {
      podsChanged.notifyAll();
    }
    return Outcome.done();
  }
}
