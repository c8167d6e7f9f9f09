package dev.lull.controllers.identity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.lull.Cache;
import dev.lull.Listener;
import dev.lull.controllers.identity.Caller.Response;
import dev.lull.model.Key;
import dev.lull.model.Timing;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Fault;
import dev.lull.testkit.Leaks;
import dev.lull.testkit.Match;
import dev.lull.testkit.Relay;
import dev.lull.testkit.Request;
import dev.lull.testkit.Rule;
import java.io.EOFException;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

class ServingTest extends AgentScenario {
  @BeforeEach
  void bindAPod() {
    tenant.grant("reader", "vault");
    tenant.pod("web", WEB, "reader");
  }

  @Test
  @Tag("long")
  void tenThousandCallsCostOneTokenRequest() throws Exception {
    AuditLog sinceStart = cluster.audit().mark();
    Caller web = agent().from(WEB);
    tenant.awaitEvents("web IdentityAssigned");
    tenant.awaitReason("Identity", "reader", "Ready");
    tenant.awaitReason("IdentityBinding", "reader", "Ready");
    assertThat(sinceStart.openWatches())
        .map(Request::resource)
        .doesNotHaveDuplicates()
        .contains("pods", "serviceaccounts");

    AuditLog log = cluster.audit().mark();
    ExecutorService callers = Executors.newFixedThreadPool(8);
    closing(callers::shutdownNow);
    Set<String> tokens = new HashSet<>();
    Callable<String> call = () -> web.ask(VAULT).token();
    for (Future<String> token : callers.invokeAll(Collections.nCopies(10_000, call))) {
      tokens.add(token.get());
    }

    assertThat(tokens).hasSize(1);
    assertThat(log.requests())
        .map(request -> request.verb() + " " + request.resource() + "/" + request.subresource())
        .containsExactly("create serviceaccounts/token");
  }

  @Test
  void littleOfAPodIsCached() throws Exception {
    tenant.admin().patch(tenant.path("Pod", "web"), "metadata: {annotations: {bulky: text}}");
    Cache<Pod> pods = agent().manager().cluster().watch("test", Pod.SOURCE, Listener.NONE);

    JsonNode cached = pods.raw().get(Key.of(tenant.namespace(), "web")).orElseThrow().tree();
    assertThat(cached.path("spec").propertyNames()).containsExactly("nodeName");
    assertThat(cached.path("status").propertyNames()).containsExactlyInAnyOrder("podIP", "podIPs");
    assertThat(cached.toString()).doesNotContain("bulky", "managedFields");
  }

  @Test
  @Tag("long")
  void anUnsyncedOrStaleCacheAnswers503() throws Exception {
    Relay relay = closing(Relay.http(cluster));
    Rule unlisted = relay.on(Match.list("identityexceptions")).inject(Fault.hang());
    Caller web = through(relay).start().from(WEB);
    Tenant.soon().until(() -> unlisted.hits() > 0);
    Response early = web.ask(VAULT);
    assertThat(early.code()).isEqualTo(503);
    assertThat(early.head()).contains("Retry-After: ");
    unlisted.close();
    web.awaitCode(200, VAULT);

    for (String resource :
        List.of(
            "pods", "serviceaccounts", "identities", "identitybindings", "identityexceptions")) {
      try (Rule broken = relay.on(Match.resource(resource)).inject(Fault.status(500))) {
        relay.cut();
        Tenant.soon().until(() -> broken.hits() >= 3);
        Response stale = web.ask(VAULT);
        assertThat(stale.code()).as(resource).isEqualTo(503);
        assertThat(stale.head()).contains("Retry-After: ");
      }
      web.awaitCode(200, VAULT);
    }
  }

  @Test
  void aBindingRemovedDuringTheTokenRequestWithholdsTheToken() throws Exception {
    Relay relay = closing(Relay.http(cluster));
    Rule slow = relay.on(Match.resource("serviceaccounts/token")).inject(Fault.hang());
    Caller web = through(relay).ready().from(WEB);
    tenant.awaitAssignments("web=reader");

    try (Socket waiting = web.begin(Caller.request(VAULT))) {
      Tenant.soon().until(() -> slow.hits() == 1);
      tenant.delete("IdentityBinding", "reader");
      tenant.awaitAssignments();
      slow.close();
      assertThat(Response.from(waiting).code()).isEqualTo(403);
    }
  }

  @Test
  void aFailingTokenRequestAnswers503UntilItWorks() throws Exception {
    Relay relay = closing(Relay.http(cluster));
    Rule broken = relay.on(Match.resource("serviceaccounts/token")).inject(Fault.status(500));
    Caller web = through(relay).ready().from(WEB);

    assertThat(web.ask(VAULT).code()).isEqualTo(503);
    assertThat(web.ask(VAULT).description()).contains("issued no token");
    broken.close();
    web.awaitCode(200, VAULT);
  }

  @Test
  void aStandbyAnswersToo() throws Exception {
    List<Agent> replicas = new ArrayList<>();
    for (int i = 0; i < 2; i++) {
      Launch launch = new Launch();
      launch.builder.leaderElection(tenant.namespace(), "lull");
      replicas.add(launch.ready());
      Tenant.soon().until(() -> replicas.get(0).manager().health().leading());
    }
    Agent standby = replicas.get(1);

    standby.from(WEB).awaitCode(200, VAULT);
    tenant.delete("IdentityBinding", "reader");
    standby.from(WEB).awaitCode(403, VAULT);
    assertThat(standby.manager().health().leading()).isFalse();

    replicas.get(0).close();
    tenant.grant("reader", "vault");
    Tenant.soon().until(() -> standby.manager().health().leading());
    tenant.awaitAssignments("web=reader");
    standby.from(WEB).awaitCode(200, VAULT);
  }

  @Test
  void aNodesInstanceServesItsOwnPodsAndWritesNothing() throws Exception {
    tenant.pendingPod("far", "nodeName: two", "reader");
    tenant.podStatus("far", "podIP: " + OTHER);
    tenant.apply("AssignedIdentity", "far", "{pod: {name: far, uid: u}, identity: reader}");
    AuditLog log = cluster.audit().mark();
    Launch launch = new Launch();
    launch.node = Optional.of("one");

    try (Agent agent = launch.ready()) {
      agent.from(WEB).awaitCode(200, VAULT);
      assertThat(agent.from(OTHER).ask(VAULT).code()).isEqualTo(403);
    }
    assertThat(log.writes()).isNotEmpty().allMatch(write -> write.subresource().equals("token"));
    assertThat(log.where(request -> request.resource().equals("pods")).requests())
        .isNotEmpty()
        .allMatch(request -> request.uri().contains("spec.nodeName%3Done"));
    tenant.awaitAssignments("far=reader");
  }

  @Test
  void noTokenReachesTheLog() throws Exception {
    Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
    Level usual = root.getLevel();
    ListAppender<ILoggingEvent> log = new ListAppender<>();
    log.start();
    String token;
    try (Agent agent = agent()) {
      root.addAppender(log);
      root.setLevel(Level.TRACE);
      token = agent.from(WEB).awaitCode(200, VAULT).token();
      agent.from(OTHER).awaitCode(403, VAULT);
    } finally {
      root.setLevel(usual);
      root.detachAppender(log);
    }

    assertThat(log.list)
        .map(ILoggingEvent::getFormattedMessage)
        .contains("Refused " + OTHER + ": 0 live Pods have this address")
        .noneMatch(line -> line.contains(token.substring(token.length() - 20)));
  }

  @Test
  void closingEndsEveryCallWhateverItWaitsFor() throws Exception {
    Relay relay = closing(Relay.http(cluster));
    Rule slow = relay.on(Match.resource("serviceaccounts/token")).inject(Fault.hang());
    Leaks leaks = Leaks.snapshot();
    Launch launch = through(relay);
    launch.newPodWait = Duration.ofHours(1);
    launch.builder.timing(Timing.REQUEST_TIMEOUT, Duration.ofHours(1));
    Agent agent = launch.ready();

    try (Socket silent = agent.from(THIRD).begin("GET ");
        Socket unknown = agent.from(OTHER).begin(Caller.request(VAULT));
        Socket asking = agent.from(WEB).begin(Caller.request(VAULT));
        Socket behindIt = agent.from(WEB).begin(Caller.request(VAULT))) {
      Tenant.soon().until(() -> slow.hits() == 1);
      agent.identity().close();
      for (Socket caller : List.of(silent, unknown, asking, behindIt)) {
        assertThatThrownBy(() -> Response.from(caller))
            .isInstanceOfAny(EOFException.class, SocketException.class);
      }
    }
    agent.close();
    leaks.assertNoNewThreads();
    leaks.assertNoNewSockets();
  }

  private Launch through(Relay relay) {
    Launch launch = new Launch();
    launch.route = kubeconfig -> kubeconfig.withServer(relay.url());
    return launch;
  }
}
