package dev.lull.agent.command;

import static dev.lull.agent.config.Settings.CONFIG;
import static dev.lull.agent.config.Settings.CONTROLLERS;
import static dev.lull.agent.config.Settings.IDENTITY_NAMESPACES;
import static dev.lull.agent.config.Settings.LEADER_ELECT;
import static dev.lull.agent.config.Settings.NAMESPACE;
import static dev.lull.agent.config.Settings.NODE;

import dev.lull.RbacRule;
import dev.lull.agent.config.Configuration;
import dev.lull.agent.run.Agent;
import dev.lull.model.Key;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "rbac",
    description = "Prints the least roles and bindings that the chosen controllers need.",
    footer = {
      "",
      "Examples:",
      "  java -jar lull-agent.jar rbac | kubectl apply --server-side -f -",
      "  java -jar lull-agent.jar rbac --controllers identity --identity-namespaces shop"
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
    super(List.of(CONFIG, NAMESPACE, CONTROLLERS, LEADER_ELECT, IDENTITY_NAMESPACES, NODE));
  }

  @Override
  void run(Configuration configuration, Console console) {
    Key account = Key.of(configuration.get(NAMESPACE), serviceAccount);
    output.printManifests(
        console, RbacRule.manifests(serviceAccount, account, new Agent(configuration).rbacRules()));
  }
}
