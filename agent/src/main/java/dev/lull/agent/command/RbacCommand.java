package dev.lull.agent.command;

import dev.lull.RbacRule;
import dev.lull.agent.config.Configuration;
import dev.lull.agent.run.Agent;
import dev.lull.model.Key;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "rbac",
    description = "Prints the least roles and bindings that the chosen controllers need.",
    footer = {
      "",
      "Examples:",
      "  lull rbac | kubectl apply --server-side -f -",
      "  lull rbac --controllers identity --identity-namespaces shop"
    })
final class RbacCommand extends Subcommand {
  @Option(
      names = "--service-account",
      paramLabel = "NAME",
      description =
          "The ServiceAccount to bind, in the agent's namespace. The roles get its name."
              + " Default: lull.")
  String serviceAccount = "lull";

  @Mixin final Output output = new Output();

  RbacCommand() {
    super(
        only(
            "--config",
            "--namespace",
            "--controllers",
            "--leader-elect",
            "--shard",
            "--mirrored-resources",
            "--identity-namespaces",
            "--node"));
  }

  @Override
  void run(Configuration configuration, Console console) {
    Key account = Key.of(configuration.namespace, serviceAccount);
    output.printManifests(
        console, RbacRule.manifests(serviceAccount, account, new Agent(configuration).rbacRules()));
  }
}
