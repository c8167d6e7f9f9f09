package dev.lull.agent.command;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.net.PercentEscaper;
import dev.lull.Cluster;
import dev.lull.agent.command.Console.Colour;
import dev.lull.agent.config.Configuration;
import dev.lull.agent.hub.Hub;
import dev.lull.agent.membership.ApiServer;
import dev.lull.agent.membership.Grant;
import dev.lull.agent.membership.Joining;
import dev.lull.agent.membership.PullJoining;
import dev.lull.agent.membership.Registration;
import dev.lull.agent.run.Agent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "join",
    description = {
      "Makes a cluster a member of the hub's fleet. It is safe to run again.",
      "On the member it makes a ServiceAccount, which is cluster-admin unless you give"
          + " --namespaces. On the hub it stores a MemberCluster, and a kubeconfig with a"
          + " short-lived token that the agent renews. Then it waits until the member is Ready.",
      "With --pull it installs an agent on the member, which fetches its work from the hub. The"
          + " hub gets no credential of the member. Joining again with --pull or --push switches"
          + " the mode, and deletes no placed object."
    },
    footer = {
      "",
      "Examples:",
      "  lull join east --member-kubeconfig east.yaml --label env=prod",
      "  lull join edge --member-kubeconfig edge.yaml --namespaces shop,blog",
      "  lull join shop-7 --pull --member-kubeconfig shop-7.yaml",
      "  lull join ship --pull --print-manifests >ship.yaml",
      "  lull join west --context hub --member-kubeconfig ~/.kube/config \\",
      "      --member-context west"
    })
final class JoinCommand extends Subcommand {
  @Parameters(paramLabel = "NAME", description = "The member's name.")
  String name = "";

  @Option(
      names = "--member-kubeconfig",
      paramLabel = "FILE",
      description = "An administrator's kubeconfig of the member. Its credentials are not stored.")
  @Nullable Path memberKubeconfig;

  @Mixin final MemberContext memberContext = new MemberContext();

  @Option(
      names = "--member-server",
      paramLabel = "URL",
      description = "The member's address as the agent sees it, if that is not the kubeconfig's.")
  String memberServer = "";

  @Option(
      names = "--member-proxy",
      paramLabel = "URL|none",
      description =
          "The proxy through which the agent reaches the member. Default: the kubeconfig's"
              + " proxy-url, or none with --member-server.")
  String memberProxy = "";

  @Option(
      names = "--member-proxy-login",
      paramLabel = "FILE",
      description = "Holds USER:PASSWORD for --member-proxy, to keep it off the command line.")
  @Nullable Path proxyLogin;

  @Option(names = "--pull", description = "An agent on the member connects to the hub.")
  boolean pull;

  @Option(
      names = "--push",
      description = "The hub connects to the member. That is the default, unless the member pulls.")
  boolean push;

  @Option(
      names = "--print-manifests",
      description =
          "With --pull, prints what to apply on the member in place of installing it. That holds"
              + " a token.")
  boolean printManifests;

  @Option(
      names = "--image",
      paramLabel = "IMAGE",
      description =
          "The image of the member's agent. Default: the one that it runs, or lull-agent at this"
              + " version.")
  @Nullable String image;

  @Option(
      names = "--hub-server",
      paramLabel = "URL",
      description = "The hub's address as the member sees it, if that is not the kubeconfig's.")
  String hubServer = "";

  @Option(
      names = "--hub-proxy",
      paramLabel = "URL|none",
      description =
          "The proxy through which the member reaches the hub. Default: the kubeconfig's"
              + " proxy-url, or none with --hub-server.")
  String hubProxy = "";

  @Option(
      names = "--hub-proxy-login",
      paramLabel = "FILE",
      description = "Holds USER:PASSWORD for --hub-proxy.")
  @Nullable Path hubProxyLogin;

  @Option(
      names = "--member-namespace",
      paramLabel = "NS",
      description =
          "The namespace of the member's agent. Default: as in the last join, or lull-system.")
  @Nullable String memberNamespace;

  @Option(
      names = "--namespaces",
      paramLabel = "NAME",
      split = ",",
      description =
          "Gives Lull rights in these namespaces of the member alone, and makes those that are"
              + " missing. A later join keeps the list unless it is given another.")
  @Nullable List<String> namespaces;

  @Option(
      names = "--all-namespaces",
      description = "Makes Lull cluster-admin of a member that joined with --namespaces.")
  boolean allNamespaces;

  @Option(
      names = "--token-lifetime",
      paramLabel = "DURATION",
      description =
          "How long each token lasts, from 10m to 720h. Default: as in the last join, or 24h.")
  @Nullable Duration tokenLifetime;

  @Option(
      names = {"-l", "--label"},
      paramLabel = "KEY=VALUE",
      split = ",",
      hideParamSyntax = true,
      description = "A label for placements to select it by. May be repeated.")
  Map<String, String> labels = new LinkedHashMap<>();

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "How long to wait for Ready; 0 does not wait. Default: 60s, or 0 with --pull.")
  @Nullable Duration timeout;

  @Mixin final Output output = new Output();

  /** What {@code -o} prints. */
  record Result(String member, boolean ready) {}

  JoinCommand() {
    super(hubAnd("--namespace"));
  }

  @Override
  void run(Configuration configuration, Console console) throws IOException, InterruptedException {
    checkArgument(
        namespaces == null || !allNamespaces, "Give --namespaces or --all-namespaces, not both");
    checkArgument(namespaces == null || !namespaces.isEmpty(), "--namespaces names no namespace");
    Grant grant =
        new Grant(
            allNamespaces
                ? Optional.of(Set.of())
                : Optional.ofNullable(namespaces).map(Set::copyOf),
            Optional.ofNullable(tokenLifetime));
    checkMode();
    String proxy =
        pull
            ? proxy("--hub-proxy", hubProxy, hubProxyLogin)
            : proxy("--member-proxy", memberProxy, proxyLogin);
    PullJoining.Image chosen =
        new PullJoining.Image(Optional.ofNullable(image), "lull-agent:" + Agent.version());
    Console progress = printManifests ? console.onStandardError() : output.progress(console);
    Consumer<String> say = line -> progress.say("%s", line);
    try (Hub hub = Hub.ofFleet(configuration)) {
      Registration registration =
          new Registration(hub, configuration.fleet(), name, Optional.ofNullable(memberNamespace));
      if (pull) {
        ApiServer server =
            ApiServer.ofHub(
                configuration.kubeconfig, System.getenv(), configuration.context, hubServer, proxy);
        PullJoining joining = new PullJoining(registration, server, say);
        if (memberKubeconfig == null) {
          joining.print(grant, labels, chosen, all -> output.printManifests(console, all));
          say.accept("On the member, run: kubectl apply --server-side --force-conflicts -f FILE");
        } else {
          joining.install(memberContext.open(hub, memberKubeconfig), grant, labels, chosen);
        }
      } else {
        checkArgument(
            push || !registration.pulls(),
            "%s pulls. Give --pull to keep it so, or --push to give the hub a credential of it",
            name);
        Path file = requireNonNull(memberKubeconfig);
        Cluster member = memberContext.open(hub, file);
        new Joining(registration, say)
            .join(
                member,
                ApiServer.read(file, memberContext.name, memberServer, proxy),
                grant,
                labels);
      }
      boolean ready = await(registration, progress);
      if (!printManifests) {
        output.printResult(console, new Result(name, ready));
      }
    }
  }

  /** Whether the member's own agent ever starts is up to the member, so that is not waited for. */
  private boolean await(Registration registration, Console progress) throws InterruptedException {
    Duration limit = requireNonNullElse(timeout, pull ? Duration.ZERO : Duration.ofSeconds(60));
    if (limit.isZero()) {
      if (pull) {
        progress.say(
            "%s turns Ready once its agent has started and reached the hub; see lull status", name);
      }
      return false;
    }
    progress.say("Waiting for the agent to connect...");
    String version = registration.awaitReady(limit).kubernetesVersion();
    progress.say(Colour.GREEN, name + " is Ready, with Kubernetes " + version);
    return true;
  }

  private void checkMode() {
    checkArgument(!(pull && push), "Give --pull or --push, not both");
    checkArgument(
        pull
            || !(printManifests
                || image != null
                || hubProxyLogin != null
                || !(hubServer + hubProxy).isEmpty()),
        "--print-manifests, --image, --hub-server and --hub-proxy need --pull");
    checkArgument(
        !pull || (proxyLogin == null && (memberServer + memberProxy).isEmpty()),
        "With --pull the hub never reaches the member; in place of --member-server and --member-proxy, give --hub-server and --hub-proxy");
    checkArgument(
        !printManifests || memberKubeconfig == null,
        "--print-manifests does not contact the member, so leave out --member-kubeconfig");
    checkArgument(
        printManifests || memberKubeconfig != null,
        "Give --member-kubeconfig FILE, or --pull --print-manifests");
  }

  private static String proxy(String flag, String url, @Nullable Path loginFile)
      throws IOException {
    if (loginFile == null) {
      return url;
    }
    checkArgument(
        url.matches("https?://[^@]+"),
        "%s-login needs an http:// or https:// %s that has no login",
        flag,
        flag);
    checkArgument(Files.isReadable(loginFile), "Cannot read %s", loginFile);
    String login = new PercentEscaper("-._~:", false).escape(Files.readString(loginFile).strip());
    return url.replace("://", "://" + login + "@");
  }
}
