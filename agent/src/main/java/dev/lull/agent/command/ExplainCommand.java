package dev.lull.agent.command;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import dev.lull.Explanation;
import dev.lull.agent.command.Console.Colour;
import dev.lull.agent.config.Configuration;
import dev.lull.agent.failure.Failure;
import dev.lull.agent.failure.Failure.Exit;
import dev.lull.agent.run.ExplainAnswer;
import dev.lull.model.Key;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "explain",
    description = "Asks the agent why it last reconciled an object, and what it wrote or skipped.",
    footer = {
      "",
      "It reads the Lease, and expects the leader's port on 127.0.0.1. If the leader is not there,"
          + " it prints the kubectl port-forward to run. With --http it asks that address and needs"
          + " no kubeconfig. With shards, any replica answers for them all.",
      "",
      "Examples:",
      "  lull explain crp/web",
      "  lull explain rp/web -n shop --http 127.0.0.1:9000"
    })
final class ExplainCommand extends Subcommand {
  @Parameters(
      arity = "1..2",
      paramLabel = "KIND/NAME",
      hideParamSyntax = true,
      description = "The object, as kubectl names it.")
  List<String> words = new ArrayList<>();

  @Option(
      names = {"-n", "--in-namespace"},
      paramLabel = "NS",
      description = "The object's namespace.")
  String namespace = "";

  @Mixin final Output output = new Output();

  ExplainCommand() {
    super(hubAnd("--namespace", "--lease-name", "--http"));
  }

  @Override
  void run(Configuration configuration, Console console) throws InterruptedException {
    List<String> parts = Splitter.on('/').limit(2).splitToList(String.join("/", words));
    checkArgument(parts.size() == 2, "Name the object as KIND/NAME, such as crp/%s", parts.get(0));
    Key object = ObjectNames.parse(parts.get(1), namespace);
    ExplainAnswer answer = LeaderClient.find(configuration).explain(parts.get(0), object);
    if (answer.explanations().isEmpty() && !answer.problems().isEmpty()) {
      throw new Failure(Exit.UNREACHABLE, "%s; ask again", String.join("; ", answer.problems()));
    }
    if (answer.explanations().isEmpty()) {
      throw new Failure(
          Exit.FAILED,
          "%s no reconcile of %s %s; for a placed object, ask about its placement",
          answer.sharded() ? "The replicas remember" : "The leader remembers",
          answer.kind(),
          object);
    }
    answer.problems().forEach(problem -> console.warn("%s", problem));
    output.print(
        console, answer, () -> answer.explanations().forEach(each -> print(each, console)));
  }

  private static void print(Explanation explanation, Console console) {
    console.say(
        "%s: %s", explanation.loop(), (explanation.kind() + " " + explanation.key()).strip());
    for (Explanation.Reconcile reconcile : explanation.reconciles()) {
      console.say(
          "  %s  %s, in %s ms",
          reconcile.started().truncatedTo(ChronoUnit.SECONDS),
          reconcile.outcome(),
          reconcile.took().toMillis());
      reconcile.triggers().forEach(trigger -> console.say("    because  %s", trigger));
      if (reconcile.writes().isEmpty()) {
        console.say("    wrote nothing");
      }
      for (Explanation.Write write : reconcile.writes()) {
        console.say(
            "    %-7s  %s %s %s  %s",
            !write.failure().isEmpty() ? "failed" : write.sent() ? "sent" : "skipped",
            write.verb(),
            write.kind(),
            write.key(),
            (write.failure() + " " + String.join(" ", write.fields())).strip());
      }
    }
    if (!explanation.lastError().isEmpty()) {
      console.say(Colour.RED, "  Last error: " + explanation.lastError());
    }
    if (!explanation.hotFields().isEmpty()) {
      console.say(
          Colour.RED,
          "  Hot loop: its own writes keep changing " + String.join(", ", explanation.hotFields()));
    }
    console.blankLine();
  }
}
