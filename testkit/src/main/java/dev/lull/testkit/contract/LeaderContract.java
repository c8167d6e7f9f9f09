package dev.lull.testkit.contract;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import dev.lull.Cache;
import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Health;
import dev.lull.Listener;
import dev.lull.Loop;
import dev.lull.Manager;
import dev.lull.Outcome;
import dev.lull.model.ApiException;
import dev.lull.model.Json;
import dev.lull.model.Timing;
import dev.lull.spi.Informers;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Fault;
import dev.lull.testkit.Kubeconfig;
import dev.lull.testkit.Match;
import dev.lull.testkit.Relay;
import dev.lull.testkit.Reply;
import dev.lull.testkit.Rule;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Leader election. */
abstract class LeaderContract extends Scenario {
  private Manager.Builder replica(String name, Kubeconfig kubeconfig) {
    return builder(kubeconfig)
        .leaderElection(namespace, "lease")
        .identity(name)
        .timing(Timing.LEASE_RETRY, Duration.ofMillis(100))
        .timing(Timing.LEASE_RENEW_DEADLINE, Duration.ofSeconds(2))
        .timing(Timing.LEASE_DURATION, Duration.ofSeconds(3))
        .add(controller((widget, context) -> context.status(Widget.Status.noting(name))));
  }

  private String leasePath() {
    return admin.path("coordination.k8s.io/v1", "Lease", namespace, "lease");
  }

  private void awaitNote(String widget, String note) {
    eventually().until(() -> statusOf(widget).path("note").asString("").equals(note));
  }

  @Test
  void aWarmStandbyCatchesUpAndTakesOverAReleasedLease() throws Exception {
    putWidget("a");
    // So long that only a release can explain a take-over.
    Manager first =
        ready(
            replica("first", server.kubeconfig())
                .timing(Timing.LEASE_DURATION, Duration.ofHours(1))
                .timing(Timing.LEASE_RENEW_DEADLINE, PATIENCE));
    awaitNote("a", "first");
    assertThat(audit.lists()).hasSize(1);
    Relay relay = httpRelay();
    Manager second = ready(replica("second", relay.kubeconfig()));
    assertThat(second.health()).isEqualTo(new Health(true, false, List.of()));

    relay.on(Match.watch("widgets")).inject(Fault.holdEvents());
    putWidget("unseen");
    awaitNote("unseen", "first");
    AuditLog takeOver = server.audit().mark();
    first.close();
    awaitNote("unseen", "second");
    assertThat(takeOver.writes()).noneMatch(write -> write.code() == 409);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void workWaitsWhileARenewalIsLateAndThenGoesOn(boolean sharded) throws Exception {
    Relay relay = httpRelay();
    Manager.Builder builder =
        builder(relay.kubeconfig())
            .timing(Timing.LEASE_RETRY, Duration.ofMillis(100))
            .timing(Timing.LEASE_RENEW_DEADLINE, Duration.ofSeconds(6))
            .timing(Timing.LEASE_DURATION, Duration.ofSeconds(7));
    Manager manager =
        ready(
            sharded
                ? builder.sharding(namespace, "lease")
                : builder.leaderElection(namespace, "lease"));
    AtomicInteger runs = new AtomicInteger();
    Loop.Task busy =
        key -> {
          runs.incrementAndGet();
          return Outcome.requeueAfter(Duration.ofMillis(10));
        };
    manager.cluster().loop("busy", 1, busy).trigger(key("a"), "a test");
    eventually().until(() -> runs.get() > 0);

    Rule refused = relay.on(Match.write("leases")).inject(Fault.status(500));
    eventually().during(Duration.ofMillis(500)).until(() -> runs.getAndSet(0) == 0);
    assertThat(manager.health().leading()).isTrue();

    refused.close();
    eventually().until(() -> runs.get() > 0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"nothing", "a creation", "an update", "a deletion"})
  @Tag("long")
  void aLargeCacheIsListedWholeOnlyIfItsWatchHasMissedSomething(String missed) throws Exception {
    IntStream.range(0, 200).forEach(i -> putWidget("w" + i));
    Function<Kubeconfig, Manager.Builder> idle =
        access -> neverTimingOut(access).add(controller((widget, context) -> {}));
    Manager first = ready(idle.apply(server.kubeconfig()));
    Relay relay = httpRelay();
    Manager second = ready(idle.apply(relay.kubeconfig()));
    Cache<Widget> cache = second.cluster().watch("test", widgets, Listener.NONE);
    Rule held = relay.on(Match.watch("widgets")).inject(Fault.holdEvents());
    switch (missed) {
      case "a creation" -> putWidget("new");
      case "an update" -> putWidget("w7", "{size: 7}");
      case "a deletion" -> admin.delete(widgetPath("w7"));
      default -> {
        held.close();
        awaitProgressOfIdleWidgets();
      }
    }
    int before = relay.calls().size();

    first.close();
    eventually().until(() -> second.health().leading() && cache.freshness().isCurrent());

    assertThat(cache.get(key("new")).isPresent()).isEqualTo(missed.equals("a creation"));
    assertThat(cache.get(key("w7")).isEmpty()).isEqualTo(missed.equals("a deletion"));
    assertThat(cache.get(key("w7")).filter(it -> it.size() == 7).isPresent())
        .isEqualTo(missed.equals("an update"));
    assertThat(relay.calls().stream().skip(before).filter(Match.list("widgets")))
        .extracting(call -> call.headers().toString().contains("PartialObjectMetadata"))
        .startsWith(true, true)
        .filteredOn(metadataOnly -> !metadataOnly)
        .hasSize(missed.equals("nothing") ? 0 : 1);
  }

  /** An old etcd tells the server's cache of its progress only after a whole interval at rest. */
  private void awaitProgressOfIdleWidgets() {
    String version = "/metadata/resourceVersion";
    long last = admin.get(widgetPath("w199")).at(version).asLong();
    eventually()
        .until(() -> admin.get(widgetPath("") + "?resourceVersion=0").at(version).asLong() > last);
  }

  @Test
  void aLeaseIsReleasedDespiteADeadConnectionAndALateRenewal() throws Exception {
    Relay relay = httpRelay();
    Manager manager =
        ready(
            neverTimingOut(relay.kubeconfig())
                .timing(Timing.LEASE_RETRY, Duration.ofMinutes(30))
                .add(controller((widget, context) -> {})));
    eventually().until(() -> manager.health().leading());
    Rule dead = relay.on(Match.get("leases")).times(1).inject(Fault.dropReply());
    Rule conflict = relay.on(Match.write("leases")).times(1).inject(Fault.status(409));

    manager.close();

    assertThat(dead.hits()).isEqualTo(1);
    assertThat(conflict.hits()).isEqualTo(1);
    assertThat(admin.get(leasePath()).at("/spec/holderIdentity").asString("")).isEmpty();
  }

  @Test
  void aReplicaThatHasLostItsLeaseStartsNoWrite() throws Exception {
    Relay relay = httpRelay();
    CountDownLatch reconciling = new CountDownLatch(1);
    CountDownLatch resume = new CountDownLatch(1);
    CompletableFuture<Boolean> lateWrite = new CompletableFuture<>();
    Step paused =
        (widget, context) -> {
          if (!widget.metadata().name().equals("a")) {
            return;
          }
          reconciling.countDown();
          resume.await();
          try {
            lateWrite.complete(context.status(Json.object().put("foreign", "late")));
          } catch (ApiException refused) {
            lateWrite.completeExceptionally(refused);
          }
        };
    Manager manager =
        ready(
            replica("only", relay.kubeconfig())
                .add(controller(declaration -> declaration.name("paused"), paused)));
    putWidget("a");
    reconciling.await();
    awaitNote("a", "only");

    Rule hung = relay.on(Match.write("leases")).inject(Fault.hang());
    eventually().until(() -> !manager.health().leading());
    assertThat(admin.get(leasePath()).at("/spec/holderIdentity").asString()).startsWith("only_");
    AuditLog lost = server.audit().mark();
    putWidget("b");
    assertThatThrownBy(() -> manager.cluster().apply(ConfigMap.of(namespace, "m", "x")))
        .hasMessageContaining("does not lead");
    throughout(300).until(() -> lost.writes().isEmpty());

    // Leading again does not revive a reconcile that decided in the old term.
    hung.close();
    awaitNote("b", "only");
    lost.where(request -> request.name().equals("a")).assertNoWrites();
    resume.countDown();
    assertThatThrownBy(lateWrite::get).hasMessageContaining("does not lead");
  }

  @Test
  void leadsOnlyAfterItsOwnWriteSucceeds() throws Exception {
    Relay relay = httpRelay();
    Rule lost = relay.on(Match.write("leases")).inject(Fault.dropReply());
    Manager manager = closing(replica("only", relay.kubeconfig()).start());
    eventually().until(() -> lost.hits() >= 3);
    assertThat(admin.get(leasePath()).at("/spec/holderIdentity").asString()).startsWith("only_");
    assertThat(manager.health().leading()).isFalse();
    assertThat(meters.get("leader_election_master_status").gauge().value()).isZero();
    lost.close();
    eventually().until(() -> manager.health().leading());
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 1})
  void expiryCountsFromWhenTheLeaseWasSeenToChange(int hoursOff) throws Exception {
    String renewed =
        Instant.now()
            .plus(hoursOff, ChronoUnit.HOURS)
            .truncatedTo(ChronoUnit.SECONDS)
            .toString()
            .replace("Z", ".000000Z");
    admin.apply(
        namespace,
        """
        apiVersion: coordination.k8s.io/v1
        kind: Lease
        metadata: {name: lease}
        spec: {holderIdentity: other, leaseDurationSeconds: 2, renewTime: "%s"}
        """
            .formatted(renewed));
    long began = System.nanoTime();
    Manager manager =
        ready(
            replica("only", server.kubeconfig())
                .timing(Timing.LEASE_DURATION, Duration.ofHours(1)));
    eventually().until(() -> manager.health().leading());
    assertThat(Duration.ofNanos(System.nanoTime() - began))
        .isGreaterThanOrEqualTo(Duration.ofSeconds(2));
  }

  @Test
  void theLeaseIsExemptFromTheRequestLimit() throws Exception {
    Manager manager =
        closing(replica("only", server.kubeconfig()).requestsPerSecond(0.001).start());
    eventually().until(() -> audit.where(request -> request.isLease()).requests().size() >= 6);
    assertThat(manager.health().leading()).isTrue();
    assertThat(audit.where(request -> !request.isLease()).requests()).hasSizeLessThanOrEqualTo(1);
  }

  @Test
  @Tag("long")
  void theLeaseDoesNotWaitBehindAWatchThatFillsItsConnection() throws Exception {
    Relay relay = closing(Relay.tcp(server));
    Manager manager = ready(neverTimingOut(relay.kubeconfig()));
    Cache<ConfigMap> cache = synced(manager, configMaps, change -> {});

    relay.throttle(20_000);
    Reply created =
        admin.request(
            "POST",
            "/api/v1/namespaces/" + namespace + "/configmaps",
            Map.of("Content-Type", "application/json"),
            Json.MAPPER.writeValueAsString(ConfigMap.of(namespace, "large", "x".repeat(900_000))));
    assertThat(created.code()).isEqualTo(201);

    awaitRenewals();
    assertThat(names(cache)).as("what the watch has delivered").isEmpty();
  }

  @Test
  void theLeaseIsRenewedWhileANewLeaderIsSlowToPrepareItsCaches() throws Exception {
    putWidget("a");
    CountDownLatch preparing = new CountDownLatch(1);
    CountDownLatch resume = new CountDownLatch(1);
    Manager.Builder builder =
        neverTimingOut(server.kubeconfig())
            .add(controller((widget, context) -> context.status(Widget.Status.noting("led"))))
            .replace(
                Informers.class,
                (connection, informers) ->
                    Reflection.newProxy(
                        Informers.class,
                        (proxy, method, arguments) -> {
                          if (method.getName().equals("catchUp")) {
                            preparing.countDown();
                            resume.await();
                          }
                          return method.invoke(informers, arguments);
                        }));
    Manager manager = closing(builder.start());
    preparing.await();

    awaitRenewals();
    assertThat(manager.health().leading()).isFalse();
    resume.countDown();
    awaitNote("a", "led");
  }

  /** A renewal that is held up stays so, and is not rescued by a time limit or a missed ping. */
  private Manager.Builder neverTimingOut(Kubeconfig kubeconfig) {
    return builder(kubeconfig)
        .leaderElection(namespace, "lease")
        .timing(Timing.LEASE_RETRY, Duration.ofMillis(20))
        .timing(Timing.LEASE_RENEW_DEADLINE, Duration.ofHours(1))
        .timing(Timing.LEASE_DURATION, Duration.ofHours(2))
        .timing(Timing.SILENCE_LIMIT, Duration.ofHours(1));
  }

  private void awaitRenewals() {
    AuditLog renewals = server.audit().mark().where(request -> request.isLease());
    eventually().until(() -> renewals.requests().size() >= 3);
  }

  @Test
  void aReadOnlyControllerRunsOnAStandbyAndIsStopped() throws Exception {
    putWidget("a");
    Manager leader = ready(builder().leaderElection(namespace, "lease"));
    AtomicInteger stops = new AtomicInteger();
    Manager.Builder builder =
        builder()
            .leaderElection(namespace, "lease")
            .add(
                new Controller<Widget>() {
                  private @Nullable Cache<Widget> cache;

                  @Override
                  public void declare(Declaration<Widget> declaration) {
                    cache = declaration.reconciles(widgets);
                    declaration.readOnly();
                  }

                  @Override
                  public Outcome reconcile(Widget widget, Context<Widget> context) {
                    context.status(Widget.Status.noting(requireNonNull(cache).all().toString()));
                    return Outcome.done();
                  }

                  @Override
                  public void stop() {
                    stops.incrementAndGet();
                  }
                });
    try (Manager standby = builder.start()) {
      assertThat(builder.rbacRules()).noneMatch(rule -> rule.verbs().contains("patch"));
      eventually().until(() -> lastError(standby, "a").contains("remove readOnly()"));
      assertThat(leader.health().leading()).isTrue();
    }
    assertThat(stops).hasValue(1);
    audit.assertNoWrites();
  }

  @Test
  void isNotReadyWhileItsLeaseCannotBeHad() throws Exception {
    String later = namespace + "-later";
    Manager manager =
        closing(
            builder()
                .leaderElection(later, "lease")
                .timing(Timing.LEASE_RETRY, Duration.ofMillis(100))
                .start());
    eventually().until(() -> manager.health().problems().toString().contains("Lease " + later));
    assertThat(manager.health().ready()).isFalse();
    admin.apply("{apiVersion: v1, kind: Namespace, metadata: {name: %s}}".formatted(later));
    manager.awaitReady(PATIENCE);
  }

  @Test
  void closingLetsAReconcileFinishWithTheLeaseHeldAndStartsNoOther() throws Exception {
    putWidget("running");
    CountDownLatch reconciling = new CountDownLatch(1);
    CountDownLatch resume = new CountDownLatch(1);
    Step slow =
        (widget, context) -> {
          reconciling.countDown();
          resume.await();
          context.status(Widget.Status.noting("finished"));
        };
    Manager manager =
        ready(
            builder()
                .leaderElection(namespace, "lease")
                .timing(Timing.LEASE_RETRY, Duration.ofMillis(50))
                .timing(Timing.SHUTDOWN_GRACE, PATIENCE)
                .add(controller(slow)));
    reconciling.await();

    CompletableFuture<Void> closed = CompletableFuture.runAsync(manager::close);
    eventually().until(() -> !manager.health().ready());
    AuditLog closing = server.audit().mark().where(request -> request.isLease());
    putWidget("later");
    eventually().until(() -> closed.isDone() || closing.requests().size() >= 3);
    assertThat(admin.get(leasePath()).at("/spec/holderIdentity").asString()).isNotEmpty();
    resume.countDown();

    assertThat(closed).succeedsWithin(PATIENCE);
    assertThat(statusOf("running").path("note").asString()).isEqualTo("finished");
    assertThat(statusOf("later").isMissingNode()).isTrue();
    assertThat(admin.get(leasePath()).at("/spec/holderIdentity").asString()).isEmpty();
  }
}
