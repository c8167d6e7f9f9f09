package dev.lull.agent.command;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.net.PercentEscaper;
import dev.lull.Cluster;
import dev.lull.agent.command.Console.Colour;
import dev.lull.agent.config.Configuration;
import dev.lull.agent.hub.Hub;
import dev.lull.agent.membership.Joining;
import dev.lull.agent.membership.MemberServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "join",
    description = {
      "Makes a cluster a member of the hub's fleet, and waits until it is Ready.",
      "On the member it makes a ServiceAccount, which is cluster-admin unless you give"
          + " --namespaces. On the hub it stores a MemberCluster, and a kubeconfig with a"
          + " short-lived token that the agent renews. It is safe to run again."
    },
    footer = {
      "",
      "Examples:",
      "  lull join east --member-kubeconfig east.yaml --label env=prod",
      "  lull join edge --member-kubeconfig edge.yaml --namespaces shop,blog",
      "  lull join west --context hub --member-kubeconfig ~/.kube/config \\",
      "      --member-context west"
    })
final class JoinCommand extends Subcommand {
  @Parameters(paramLabel = "NAME", description = "The member's name.")
  String name = "";

  @Option(
      names = "--member-kubeconfig",
      required = true,
      paramLabel = "FILE",
      description = "An administrator's kubeconfig of the member. Its credentials are not stored.")
  Path memberKubeconfig = Path.of("");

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
      description = "How long to wait for Ready; 0 does not wait. Default: 60s.")
  Duration timeout = Duration.ofSeconds(60);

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
    Joining.Grant grant =
        new Joining.Grant(
            allNamespaces
                ? Optional.of(Set.of())
                : Optional.ofNullable(namespaces).map(Set::copyOf),
            Optional.ofNullable(tokenLifetime));
    String proxy = proxy();
    Console progress = output.progress(console);
    try (Hub hub = Hub.ofFleet(configuration)) {
      Joining joining =
          new Joining(hub, configuration.namespace, name, line -> progress.say("%s", line));
      Cluster member = memberContext.open(hub, memberKubeconfig);
      joining.join(
          member,
          MemberServer.read(memberKubeconfig, memberContext.name, memberServer, proxy),
          grant,
          labels);
      if (!timeout.isZero()) {
        progress.say("Waiting for the agent to connect...");
        String version = joining.awaitReady(timeout).kubernetesVersion();
        progress.say(Colour.GREEN, name + " is Ready, with Kubernetes " + version);
      }
      output.printResult(console, new Result(name, !timeout.isZero()));
    }
  }

  private String proxy() throws IOException {
    if (proxyLogin == null) {
      return memberProxy;
    }
    checkArgument(
        memberProxy.matches("https?://[^@]+"),
        "--member-proxy-login needs an http:// or https:// --member-proxy that has no login");
    checkArgument(Files.isReadable(proxyLogin), "Cannot read %s", proxyLogin);
    String login = new PercentEscaper("-._~:", false).escape(Files.readString(proxyLogin).strip());
    return memberProxy.replace("://", "://" + login + "@");
  }
}
