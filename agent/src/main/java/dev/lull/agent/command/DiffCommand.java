package dev.lull.agent.command;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import dev.lull.Cache;
import dev.lull.agent.command.Console.Colour;
import dev.lull.agent.config.Configuration;
import dev.lull.agent.hub.Hub;
import dev.lull.agent.hub.Observer;
import dev.lull.agent.release.LivePlacement;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.RolloutStatus;
import dev.lull.controllers.fleet.history.RevisionDiff;
import dev.lull.controllers.fleet.history.StoredRevisions;
import dev.lull.controllers.fleet.store.StateSecrets;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "diff",
    description = "Shows how two revisions differ. The values of Secrets are hidden.")
final class DiffCommand extends Subcommand {
  @Mixin final PlacementArgument placement = new PlacementArgument();

  @Option(
      names = "--from",
      paramLabel = "N",
      description = "Default: the stored revision before --to.")
  @Nullable Long from;

  @Option(names = "--to", paramLabel = "N", description = "Default: the newest revision.")
  @Nullable Long to;

  @Mixin final Output output = new Output();

  DiffCommand() {
    super(hubAnd("--namespace"));
  }

  @Override
  void run(Configuration configuration, Console console) throws InterruptedException {
    Key key = placement.key();
    try (Hub hub = Hub.ofFleet(configuration)) {
      Placement live = new LivePlacement(hub.cluster(), key).get();
      long newer = requireNonNullElse(to, live.status().revision());
      long before =
          live.status().history().stream()
              .mapToLong(RolloutStatus.Entry::revision)
              .filter(it -> it < newer)
              .max()
              .orElse(0);
      Cache<RawObject> secrets =
          new Observer(hub.cluster()).watch(StateSecrets.source(configuration.namespace));
      RevisionDiff diff =
          new StoredRevisions(hub.cluster(), secrets, configuration.namespace, live)
              .diff(requireNonNullElse(from, before), newer);
      output.print(console, diff, () -> print(diff, console));
    }
  }

  private static void print(RevisionDiff diff, Console console) {
    console.say(
        "From %s to revision %s:%s",
        diff.from() == 0 ? "nothing" : "revision " + diff.from(),
        diff.to(),
        diff.changes().isEmpty() ? " no change" : "");
    for (RevisionDiff.ObjectChange change : diff.changes()) {
      console.say(
          Colour.YELLOW,
          "  %-7s  %s".formatted(Ascii.toLowerCase(change.action().name()), change.object()));
      for (RevisionDiff.FieldChange field : change.fields()) {
        console.say(
            "    %s%s",
            field.path(), field.before() == null && field.after() == null ? " (hidden)" : "");
        printValue("-", Colour.RED, field.before(), console);
        printValue("+", Colour.GREEN, field.after(), console);
      }
      if (change.total() > change.fields().size()) {
        console.say("    and %s more fields", change.total() - change.fields().size());
      }
    }
  }

  private static void printValue(
      String sign, Colour colour, @Nullable String value, Console console) {
    if (value != null) {
      Splitter.on('\n')
          .split(value)
          .forEach(line -> console.say(colour, "      " + sign + " " + line));
    }
  }
}
