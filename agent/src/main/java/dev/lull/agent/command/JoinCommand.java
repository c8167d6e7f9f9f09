package dev.lull.agent.command;

import dev.lull.Cluster;
import dev.lull.agent.command.Console.Colour;
import dev.lull.agent.config.Configuration;
import dev.lull.agent.hub.Hub;
import dev.lull.agent.membership.Joining;
import dev.lull.agent.membership.MemberServer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "join",
    description = {
      "Makes a cluster a member of the hub's fleet, and waits until it is Ready.",
      "On the member it binds a ServiceAccount to cluster-admin. On the hub it stores that"
          + " account's kubeconfig and a MemberCluster. It is safe to run again."
    },
    footer = {
      "",
      "Examples:",
      "  lull join east --member-kubeconfig east.yaml --label env=prod",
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
    Console progress = output.progress(console);
    try (Hub hub = Hub.ofFleet(configuration)) {
      Joining joining =
          new Joining(hub, configuration.namespace, name, line -> progress.say("%s", line));
      Cluster member = memberContext.open(hub, memberKubeconfig);
      joining.join(
          member, MemberServer.read(memberKubeconfig, memberContext.name, memberServer), labels);
      if (!timeout.isZero()) {
        progress.say("Waiting for the agent to connect...");
        String version = joining.awaitReady(timeout).kubernetesVersion();
        progress.say(Colour.GREEN, name + " is Ready, with Kubernetes " + version);
      }
      output.printResult(console, new Result(name, !timeout.isZero()));
    }
  }
}
