package dev.lull.agent;

import static dev.lull.agent.Scene.EAST;
import static dev.lull.agent.Scene.FLEET;
import static dev.lull.agent.Scene.HUB;
import static dev.lull.agent.Scene.WEST;
import static dev.lull.agent.Scene.json;
import static dev.lull.agent.Scene.page;
import static dev.lull.agent.Scene.patiently;
import static dev.lull.agent.testing.Cli.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.agent.failure.Failure.Exit;
import dev.lull.agent.testing.AgentProcess;
import dev.lull.agent.testing.Cli;
import dev.lull.agent.testing.Result;
import dev.lull.controllers.fleet.credential.Credential;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Relay;
import dev.lull.testkit.Request;
import dev.lull.testkit.TestCluster;
import dev.lull.testkit.contract.SharedOutBackends;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ArgumentsSource;
import tools.jackson.databind.JsonNode;

/** The commands, beside an agent that has east as its member and only the derived roles. */
@ParameterizedClass
@ArgumentsSource(SharedOutBackends.class)
@Timeout(300)
class CommandsIT {
  private static final Path EAST_FILE = EAST.kubeconfig().file();
  private static final Path WEST_FILE = WEST.kubeconfig().file();

  private static final String RBAC = "rbac.authorization.k8s.io/v1";

  private static Scene scene;
  private static Cli lull;
  private static AgentProcess agent;
  private static String placed;

  @Parameter String backend;

  @BeforeParameterizedClassInvocation
  static void start(String backend) {
    scene = new Scene(backend);
    lull = scene.lull;
    agent = scene.agent(scene.leastRights("fleet"), "--replica-name", "lull-0");
    assertThat(
            lull.run("join", "east", "--member-kubeconfig", EAST_FILE, "-l", "env=prod").output())
        .contains("east is Ready, with Kubernetes v1.");
    placed = scene.place();
  }

  @AfterParameterizedClassInvocation
  static void stop() {
    agent.close();
    scene.close();
  }

  @Test
  void waitIsNotFooledStraightAfterAnEditAndAnUndoBringsTheOldContentBack() {
    String name = scene.place();
    String page = Scene.page(name);
    assertThat(lull.run("rollout", "pause", name).output()).contains("paused");
    scene.awaitReady(name);

    HUB.admin().patch(page, "data: {text: closed}");
    assertFails(lull.run("wait", name, "--timeout", "0"), Exit.FAILED, "Time ran out for " + name);

    lull.run("rollout", "resume", name).output();
    JsonNode waited = Scene.json(lull.run("wait", name, "-o", "json").out());
    assertThat(waited.path("revision").asInt()).isEqualTo(2);
    assertThat(waited.at("/members/0/state").asString()).isEqualTo("Ready");
    assertThat(EAST.admin().get(page).at("/data/text").asString()).isEqualTo("closed");
    assertThat(lull.run("rollout", "diff", name).output())
        .containsSubsequence("changed", "/data/text", "- open", "+ closed");
    assertThat(lull.run("status", name, "--check").code()).isZero();

    List<AuditLog> logs = byCommands(HUB);
    assertFails(
        lull.run("rollout", "undo", name, "--to-revision", "9"),
        Exit.FAILED,
        "no stored revision 9");
    assertFails(
        lull.run("rollout", "diff", name, "--from", "9"), Exit.FAILED, "no stored revision 9");
    assertFails(
        lull.run("rollout", "approve", name, "--stage", "canary"), Exit.FAILED, "no stage canary");
    assertFails(
        lull.run("rollout", "pause", "nothing"),
        Exit.FAILED,
        "There is no ClusterResourcePlacement");
    assertFails(lull.run("drain", "nowhere"), Exit.FAILED, "There is no MemberCluster nowhere");
    logs.forEach(AuditLog::assertNoWrites);

    assertThat(lull.run("rollout", "undo", name, "--wait").output())
        .contains("is restored, at revision 3");
    assertThat(EAST.admin().get(page).at("/data/text").asString()).isEqualTo("open");
    assertFails(lull.run("rollout", "undo", name), Exit.FAILED, "revision 2 is undone already");
    assertThat(lull.run("rollout", "history", name).output())
        .containsSubsequence("Released", "Undone", "a copy of revision 1");
    assertFails(lull.run("status", name, "--check"), Exit.FAILED, "Not ready: placement " + name);
    HUB.admin().delete(Scene.FLEET + "clusterresourceplacements/" + name);
  }

  @Test
  void drainSaysWhatCannotLeaveAndUncordonTakesOnlyItsOwnTaintsAway() {
    String member = Scene.FLEET + "memberclusters/east";
    HUB.admin().patch(member, "spec: {taints: [{key: own}]}");
    try {
      lull.run("cordon", "east").output();

      assertFails(lull.run("drain", "east"), Exit.FAILED, placed + ": NotMovable", "the last copy");
      assertThat(EAST.admin().find(Scene.page(placed))).isPresent();

      lull.run("uncordon", "east").output();
      assertThat(HUB.admin().get(member).at("/spec/taints").findValuesAsString("key"))
          .containsExactly("own");
    } finally {
      HUB.admin().patch(member, "spec: {taints: null}");
    }
  }

  @Test
  void applyPlacesWhatPlanForesawAndPrintsNoSecret() {
    String name = "bundle-" + scene.namespace;
    Cli first =
        lull.reading(
            "{apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {a: hunter2}}");
    assertThat(
            first
                .run(
                    "apply",
                    name,
                    "-f",
                    "-",
                    "-n",
                    name,
                    "--create-namespace",
                    "--members",
                    "east",
                    "--wait")
                .output())
        .contains("created: 2 objects", "is Ready");

    Cli second = lull.reading(first.input().replace("hunter2", "hunter3"));
    List<AuditLog> logs = byCommands(HUB, EAST);
    assertThat(second.run("plan", name, "-f", "-", "--create-namespace").output())
        .containsSubsequence("On east:", "update", "Secret " + name + "/key", "/data")
        .doesNotContain("hunter", "aHVudGVy");
    assertThat(first.run("apply", name, "-f", "-", "--create-namespace").output())
        .contains("unchanged");
    assertFails(
        lull.reading("# nothing\n---\n").run("apply", name, "-f", "-"),
        Exit.USAGE,
        "holds no object");
    assertFails(
        second.run("apply", name, "-f", "-", "--members", "eats"),
        Exit.USAGE,
        "No MemberCluster is named eats");
    assertFails(
        second.run("apply", name, "-f", "-", "--namespace", "default"),
        Exit.USAGE,
        "-n that of the objects");
    logs.forEach(AuditLog::assertNoWrites);

    assertThat(second.run("apply", name, "-f", "-", "--create-namespace", "--wait").output())
        .contains("0 added, 1 changed, 0 removed");
    assertThat(
            EAST.admin()
                .get("/api/v1/namespaces/" + name + "/secrets/key")
                .at("/data/a")
                .asString())
        .isEqualTo("aHVudGVyMw==");

    lull.run("rollout", "undo", name, "--wait").output();
    String again = "lull rollout undo " + name + " --to-revision 2";
    assertThat(second.run("plan", name, "-f", "-").err()).contains(again);
    assertFails(second.run("apply", name, "-f", "-"), Exit.FAILED, "was undone", again);
    assertFails(second.run("apply", name, "-f", "-", "--timeout", "5s"), Exit.USAGE, "--wait");

    HUB.admin()
        .apply(
            """
            apiVersion: fleet.lull.dev/v1
            kind: ClusterResourceOverride
            metadata: {name: %s}
            spec:
              clusterResourceSelectors: [{group: '', version: v1, kind: Namespace, name: %1$s}]
              policy:
                overrideRules:
                - clusterSelector: {clusterSelectorTerms: []}
                  jsonPatchOverrides: [{op: add, path: /metadata/labels, value: {a: b}}]
            """
                .formatted(name));
    assertFails(lull.run("wait", name), Exit.FAILED, "is held", "objects of revision 2");
    HUB.kubectl("delete", "cro", name);
    HUB.kubectl("delete", "crp", name);
  }

  @Test
  void joiningAgainWritesNothingButANewLabel() {
    List<AuditLog> logs = byCommands(HUB, EAST);
    lull.run("join", "east", "--member-kubeconfig", EAST_FILE, "-l", "env=prod").output();
    logs.forEach(AuditLog::assertNoWrites);

    lull.run("join", "east", "--member-kubeconfig", EAST_FILE, "-l", "tier=1").output();
    assertThat(HUB.admin().get(FLEET + "memberclusters/east").at("/metadata/labels"))
        .isEqualTo(json("{\"env\": \"prod\", \"tier\": \"1\"}"));
    assertThat(stored("east")).doesNotContain(EAST.kubeconfig().token());
  }

  @Test
  void aJoinThatCannotWorkIsRefusedBeforeAnyWrite() {
    List<AuditLog> logs = byCommands(HUB, EAST, WEST);
    assertFails(join("East_1", WEST_FILE), Exit.USAGE, "lower-case", "'East_1'");
    assertFails(join("self", HUB.kubeconfig().file()), Exit.USAGE, "the hub itself");
    assertFails(join("again", EAST_FILE), Exit.FAILED, "already joined as east");
    assertFails(join("east", WEST_FILE), Exit.FAILED, "east is another cluster");
    assertFails(join("west", Path.of("absent.yaml")), Exit.USAGE, "absent.yaml does not exist");
    assertFails(
        join("west", WEST.kubeconfig().withToken("wrong").file()),
        Exit.UNREACHABLE,
        "member",
        "Unauthorized");
    assertFails(
        lull.run("join", "west", "--member-kubeconfig", WEST_FILE, "-l", "env=two words"),
        Exit.USAGE,
        "two words");
    assertFails(joinWest("--namespaces", "shop,kube-system"), Exit.USAGE, "kube-system");
    assertFails(joinWest("--namespaces", "Shop"), Exit.USAGE, "'Shop'");
    assertFails(joinWest("--namespaces", ""), Exit.USAGE, "namespace");
    assertFails(joinWest("--namespaces", ","), Exit.USAGE, "namespace");
    assertFails(joinWest("--namespaces", "shop", "--all-namespaces"), Exit.USAGE, "not both");
    assertFails(joinWest("--token-lifetime", "5m"), Exit.USAGE, "from 10m");
    assertFails(joinWest("--member-proxy", "proxy:3128"), Exit.USAGE, "http://");
    logs.forEach(AuditLog::assertNoWrites);
  }

  @Test
  @Tag("long")
  void leaveAsksOnATerminalAndThenUndoesTheJoin() {
    assertThat(joinWest().output()).contains("west is Ready");
    String application = scene.place();
    String binding = "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings/" + account("west");
    assertThat(WEST.admin().find(binding)).isPresent();

    assertFails(lull.run("leave", "west"), Exit.USAGE, "--objects keep");
    assertThat(lull.onTerminal().reading("\n").run("leave", "west").err())
        .contains("Nothing was changed");
    assertFails(
        lull.run("leave", "west", "--objects", "delete", "--member-kubeconfig", EAST_FILE),
        Exit.USAGE,
        "another cluster than west");
    assertThat(WEST.admin().find(page(application))).isPresent();

    Result left = lull.onTerminal().reading("delete\n").run("leave", "west");

    assertThat(left.err()).contains("Keep or delete the objects placed on west?");
    assertThat(left.output()).contains("west has left");
    assertThat(WEST.admin().find(page(application))).isEmpty();
    assertThat(WEST.admin().find(binding)).isEmpty();
    assertThat(HUB.admin().find(secret("west"))).isEmpty();
    assertThat(EAST.admin().find(page(application))).isPresent();
    assertFails(
        lull.run("leave", "west", "--objects", "keep"), Exit.FAILED, "west is not a member");
  }

  @Test
  @Tag("long")
  void leaveCanKeepTheObjectsWithoutLullsMarks() {
    joinWest().output();
    String application = scene.place();
    String account = "/api/v1/namespaces/kube-system/serviceaccounts/" + account("west");
    assertThat(marks(WEST, application)).contains("fleet.lull.dev");

    lull.run("leave", "west", "--objects", "keep", "--member-kubeconfig", WEST_FILE).output();

    assertThat(marks(WEST, application)).doesNotContain("lull.dev");
    assertThat(WEST.admin().find(account)).isEmpty();
  }

  @Test
  @Tag("long")
  void aMemberJoinsThroughAProxyWithOneNamespaceAndLeavesWithNothingForbidden(@TempDir Path folder)
      throws IOException {
    String application = Scene.application();
    Path login = Files.writeString(folder.resolve("login"), "me:hunter2 @/\n");
    String routes = "/api/v1/namespaces/" + scene.namespace + "/configmaps/lull-proxies";
    AuditLog log = WEST.audit().mark();
    try (Relay proxy = Relay.tcp(WEST)) {
      Result joined =
          joinWest(
              "--namespaces",
              application,
              "--token-lifetime",
              "48h",
              "--member-proxy",
              proxy.proxyUrl(),
              "--member-proxy-login",
              login);
      assertThat(joined.output()).contains("has rights in " + application, "west is Ready");
      assertThat(proxy.connections()).isPositive();
      Credential credential = credential("west");
      assertThat(credential.kubeconfig()).contains("http://me:hunter2%20%40%2F@");
      assertThat(Duration.between(credential.validity().issued(), credential.validity().expires()))
          .as("west's cap")
          .hasHours(24);
      assertThat(joined + " " + HUB.admin().get(routes) + agent.log())
          .doesNotContain("hunter2", credential.token());

      assertThat(lull.reading(Scene.placement(application)).run("plan", "-f", "-").output())
          .containsSubsequence("On west:", "create", "ConfigMap " + application + "/page");
      HUB.admin().apply(Scene.placement(application));
      scene.awaitReady(application);
      assertThat(WEST.admin().find(page(application))).isPresent();

      lull.run("leave", "west", "--objects", "delete").output();

      assertThat(WEST.admin().find(page(application))).isEmpty();
      assertThat(HUB.admin().get(routes).path("data").has("west")).isFalse();
      assertThat(log.requests()).extracting(Request::code).doesNotContain(401, 403);
      patiently().until(() -> codeOnWest(credential, page(application)) == 403);
    }
  }

  @Test
  @Tag("long")
  void joiningAgainKeepsOrChangesTheNamespacesMendsALostTokenAndRevokesEarlierAccounts() {
    joinWest().output();
    String application = scene.place();
    Credential admin = credential("west");
    AuditLog placedObjects = WEST.audit().mark().where(it -> it.resource().equals("configmaps"));

    assertThat(joinWest("--namespaces", application).output())
        .contains("warning: a privileged Pod");
    Credential limited = credential("west");
    assertThat(codeOnWest(limited, "/api/v1/secrets")).isEqualTo(403);
    List<AuditLog> logs = byCommands(HUB, WEST);
    joinWest().output();
    logs.forEach(AuditLog::assertNoWrites);

    WEST.admin().delete("/api/v1/namespaces/kube-system/serviceaccounts/" + account("west"));
    joinWest().output();
    Credential mended = credential("west");
    assertThat(mended.token()).isNotEqualTo(limited.token());
    assertThat(mended.scope()).isEqualTo(limited.scope());
    assertThat(codeOnWest(mended, page(application))).isEqualTo(200);

    joinWest("--all-namespaces").output();
    Credential last = credential("west");
    patiently().until(() -> codeOnWest(last, "/api/v1/secrets") == 200);
    assertThat(WEST.admin().list(WEST.admin().path(RBAC, "Role", application, ""))).isEmpty();
    scene.awaitReady(application);
    placedObjects.assertNoWrites();

    // West has no garbage collector, so the account that removed itself is still there.
    lull.run("leave", "west", "--objects", "keep").output();
    joinWest().output();
    Credential again = credential("west");
    patiently().until(() -> codeOnWest(last, page(application)) == 401);

    lull.run("leave", "west", "--objects", "keep", "--member-kubeconfig", WEST_FILE).output();
    for (Credential each : List.of(admin, limited, mended, again)) {
      patiently().until(() -> codeOnWest(each, page(application)) == 401);
    }
  }

  @Test
  @Tag("long")
  void afterALeaveTheGarbageCollectorEndsEveryTokenOfTheAccount() {
    try (TestCluster south = TestCluster.named("south").withControllerManager().start()) {
      lull.run(
              "join",
              "south",
              "--member-kubeconfig",
              south.kubeconfig().file(),
              "--namespaces",
              "shop")
          .output();
      Credential credential = credential("south");
      String copied = south.kubeconfig("kube-system", account("south")).token();

      lull.run("leave", "south", "--objects", "keep").output();

      for (String token : List.of(credential.token(), copied)) {
        Map<String, String> headers = Map.of("Authorization", "Bearer " + token);
        patiently().until(() -> south.admin().request("GET", "/api", headers, "").code() == 401);
      }
      for (String kind : List.of("Role", "ClusterRole")) {
        String path = south.admin().path(RBAC, kind, "shop", credential.account().name());
        patiently().until(() -> south.admin().find(path).isEmpty());
      }
    }
  }

  @Test
  void anInterruptedLeaveIsFinishedOnlyOnTheClusterThatHasTheAccount() {
    String account = "/api/v1/namespaces/kube-system/serviceaccounts/lull-half";
    WEST.admin()
        .apply(
            "kube-system", "{apiVersion: v1, kind: ServiceAccount, metadata: {name: lull-half}}");
    HUB.admin()
        .apply(
            scene.namespace,
            """
            apiVersion: v1
            kind: Secret
            metadata: {name: half-kubeconfig, annotations: {fleet.lull.dev/account: lull-half}}
            """);
    Path wrong = HUB.kubeconfig().file();

    assertFails(
        lull.run("leave", "half", "--objects", "keep", "--member-kubeconfig", wrong),
        Exit.USAGE,
        "without the account kube-system/lull-half");
    assertThat(HUB.admin().find(secret("half"))).isPresent();

    lull.run("leave", "half", "--objects", "keep", "--member-kubeconfig", WEST_FILE).output();
    assertThat(WEST.admin().find(account)).isEmpty();
    assertThat(HUB.admin().find(secret("half"))).isEmpty();
  }

  @Test
  void aMemberThatIsOutOfReachIsShownAndCanBeForcedOut() {
    HUB.admin()
        .apply(
            """
            apiVersion: fleet.lull.dev/v1
            kind: MemberCluster
            metadata: {name: lost}
            spec: {kubeconfigSecret: {name: absent}}
            """);
    patiently()
        .untilAsserted(
            () -> assertThat(lull.run("status").output()).containsPattern("lost +False +.*absent"));
    assertThat(lull.run("apis").output())
        .containsPattern("fleet.lull.dev/v1 +MemberCluster +\\(hub\\) +east +lost")
        .containsPattern("lost +\\(all\\) +.*absent");
    assertFails(lull.run("leave", "lost", "--objects", "keep"), Exit.UNREACHABLE, "--force");

    lull.run("leave", "lost", "--force").output();

    assertThat(HUB.admin().find(FLEET + "memberclusters/lost")).isEmpty();
  }

  @Test
  @Tag("long")
  void planShowsWhatWouldBeCreatedChangedAndDeletedAndWritesNothing() {
    String fresh = Scene.application();
    String override =
        """
        apiVersion: fleet.lull.dev/v1
        kind: ResourceOverride
        metadata: {name: closed}
        spec:
          resourceSelectors: [{group: "", version: v1, kind: ConfigMap, name: page}]
          policy:
            overrideRules:
            - clusterSelector: {clusterSelectorTerms: []}
              jsonPatchOverrides: [{op: replace, path: /data/text, value: closed}]
        """;
    String nowhere =
        Scene.placement(placed)
            + """
              policy:
                affinity:
                  clusterAffinity:
                    requiredDuringSchedulingIgnoredDuringExecution:
                      clusterSelectorTerms: [{labelSelector: {matchLabels: {env: test}}}]
            """;
    String narrowed =
        Scene.placement(placed).replace("v1, kind", "v1, selectionScope: NamespaceOnly, kind");
    AuditLog hub = byCommands(HUB).get(0);

    assertThat(lull.reading(Scene.placement(fresh)).run("plan", "-f", "-").output())
        .containsPattern("east +yes")
        .contains("create   ConfigMap " + fresh + "/page", "Nothing was written");
    assertThat(lull.reading(override).run("plan", "-f", "-", "-n", placed).output())
        .contains("update   ConfigMap " + placed + "/page")
        .containsPattern("/data/text: .?open.? -> .?closed");
    JsonNode typo = plan(nowhere);
    assertThat(typo.at("/decisions/0/reason").asString()).isEqualTo("Kept");
    assertThat(typo.findValuesAsString("action")).isEmpty();
    assertThat(plan(narrowed).at("/members/0/changes").findValuesAsString("action"))
        .containsExactly("Delete");
    hub.assertNoWrites();
    assertThat(EAST.admin().find(page(fresh))).isEmpty();
    assertThat(EAST.admin().get(page(placed)).at("/data/text").asString()).isEqualTo("open");
  }

  private static JsonNode plan(String manifest) {
    return json(lull.reading(manifest).run("plan", "-f", "-", "-o", "json").output())
        .at("/plans/0");
  }

  @Test
  void statusShowsPlacementsByMembersInColourOnlyOnATerminal() {
    patiently()
        .untilAsserted(
            () ->
                assertThat(lull.run("status").output())
                    .containsPattern(placed + " +1 +1/1 +1/1 +Ready")
                    .doesNotContain("\033"));
    assertThat(lull.onTerminal().run("status", placed).output()).contains("\033[32mReady");
    assertThat(
            json(lull.run("status", "crp/" + placed, "-o", "json").output())
                .at("/placements/0/cells/0/member")
                .asString())
        .isEqualTo("east");
    assertFails(lull.run("status", "absent"), Exit.FAILED, "no ClusterResourcePlacement absent");
    assertFails(lull.run("status", "absent", "-n", placed), Exit.FAILED, "no ResourcePlacement");
  }

  @Test
  void statusWatchFollowsAPlacementFromItsFirstCauseToReady() throws InterruptedException {
    String application = Scene.application();
    EAST.admin()
        .apply("{apiVersion: v1, kind: Namespace, metadata: {name: %s}}".formatted(application));
    EAST.admin()
        .apply(
            application,
            "{apiVersion: v1, kind: ConfigMap, metadata: {name: page}, data: {text: theirs}}");
    StringWriter shown = new StringWriter();
    Thread watcher = new Thread(() -> lull.runInto(shown, "status", application, "--watch"));
    watcher.start();
    try {
      patiently().untilAsserted(() -> assertThat(shown.toString()).contains("no such placement"));
      HUB.admin().apply(Scene.placement(application));
      patiently()
          .untilAsserted(
              () ->
                  assertThat(shown.toString())
                      .containsPattern("east +Differs +1 +ConfigMap .*page differs at /data/text"));
      EAST.admin().delete(page(application));
      patiently()
          .untilAsserted(() -> assertThat(shown.toString()).contains(application + " is ready"));
    } finally {
      watcher.interrupt();
      watcher.join();
    }
  }

  @Test
  void explainFindsTheLeaderThroughTheLease() {
    String application = scene.place();

    assertThat(lull.run("explain", "crp/" + application).output())
        .contains("ClusterResourcePlacement " + application, "because")
        .containsPattern("sent +apply ConfigMap " + application + "/page@east");
    assertThat(
            json(lull.run("explain", "membercluster", "east", "-o", "json").output())
                .at("/replica/name")
                .asString())
        .isEqualTo("lull-0");
    assertFails(lull.run("explain", "crp/absent"), Exit.FAILED, "remembers no reconcile");
    assertFails(lull.run("explain", "nonsense/web"), Exit.USAGE, "no kind 'nonsense'");
    assertFails(lull.run("explain", "rp/web"), Exit.USAGE, "namespaced");
  }

  private static Result join(String name, Path kubeconfig) {
    return lull.run("join", name, "--member-kubeconfig", kubeconfig);
  }

  private static Result joinWest(Object... flags) {
    return lull.run(
        Stream.concat(Stream.of("join", "west", "--member-kubeconfig", WEST_FILE), Stream.of(flags))
            .toArray());
  }

  private static int codeOnWest(Credential credential, String path) {
    return WEST.admin()
        .request("GET", path, Map.of("Authorization", "Bearer " + credential.token()), "")
        .code();
  }

  private static Credential credential(String member) {
    return Credential.in(HUB.admin().get(secret(member))).orElseThrow();
  }

  /** The commands' requests from now on. The agent's come from its ServiceAccounts. */
  private static List<AuditLog> byCommands(TestCluster... clusters) {
    return Stream.of(clusters)
        .map(
            each ->
                each.audit()
                    .mark()
                    .where(request -> !request.user().startsWith("system:serviceaccount:")))
        .toList();
  }

  private static String marks(TestCluster member, String application) {
    JsonNode metadata = member.admin().get(page(application)).path("metadata");
    return metadata.path("labels") + " " + metadata.path("annotations");
  }

  private static String secret(String member) {
    return "/api/v1/namespaces/" + scene.namespace + "/secrets/" + member + "-kubeconfig";
  }

  private static String stored(String member) {
    return new String(
        Base64.getDecoder()
            .decode(HUB.admin().get(secret(member)).at("/data/kubeconfig").asString()),
        UTF_8);
  }

  private static String account(String member) {
    return HUB.admin()
        .get(secret(member))
        .at("/metadata/annotations/fleet.lull.dev~1account")
        .asString();
  }
}
