package dev.lull.agent.command;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import dev.lull.agent.command.Console.Colour;
import dev.lull.agent.config.Configuration;
import dev.lull.agent.hub.Hub;
import dev.lull.controllers.fleet.Fleet;
import dev.lull.controllers.fleet.api.Decision;
import dev.lull.controllers.fleet.api.Difference;
import dev.lull.controllers.fleet.bundle.BundleRequest;
import dev.lull.controllers.fleet.plan.Plan;
import dev.lull.controllers.fleet.sync.PlannedChange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "plan",
    description = {
      "Shows what would change on each member, and writes nothing.",
      "With NAME it takes what apply takes. Without, the files are placements and overrides.",
      "Give it the fleet settings that the agent runs with, most easily by the same --config."
    },
    footer = {
      "",
      "Examples:",
      "  lull plan shop -f manifests/",
      "  lull plan -f placement.yaml",
      "  kubectl get crp web -o yaml | lull plan -f - -o json"
    })
final class PlanCommand extends Subcommand {
  record Plans(List<Plan> plans) {}

  @Parameters(
      paramLabel = "NAME",
      arity = "0..1",
      description = "The placement that is to get the files as its bundle.")
  @Nullable String name;

  @Option(
      names = {"-f", "--filename"},
      required = true,
      paramLabel = "FILE",
      description =
          "A YAML or JSON file, a folder of them, or - for standard input. May be repeated.")
  List<String> files = new ArrayList<>();

  @Option(
      names = {"-n", "--in-namespace"},
      paramLabel = "NS",
      description = "The namespace of manifests that need one and name none.")
  String namespace = "";

  @Mixin final BundleOptions bundle = new BundleOptions();
  @Mixin final Output output = new Output();

  PlanCommand() {
    super(HUB_AND_FLEET);
  }

  @Override
  void run(Configuration configuration, Console console) throws IOException, InterruptedException {
    List<Plan> plans = plans(configuration, console);
    output.print(
        console,
        new Plans(plans),
        () -> {
          plans.forEach(plan -> print(plan, console));
          if (plans.isEmpty()) {
            console.say(
                "No placement would be affected: no selector has the group, kind and name of a placed object.");
          }
          console.say("Nothing was written.");
        });
  }

  private List<Plan> plans(Configuration configuration, Console console)
      throws IOException, InterruptedException {
    if (name != null) {
      BundleRequest request = bundle.request(name, files, namespace, console);
      try (Hub hub = Hub.ofFleet(configuration)) {
        return Fleet.plan(
            hub.cluster(), configuration.fleet(), request, warning -> console.warn("%s", warning));
      }
    }
    checkArgument(!bundle.isUsed(), "The flags for a bundle need its NAME: lull plan NAME -f FILE");
    List<ObjectNode> manifests = PlanInput.read(files, namespace, console);
    try (Hub hub = Hub.ofFleet(configuration)) {
      return Fleet.plan(hub.cluster(), configuration.fleet(), manifests);
    }
  }

  private static void print(Plan plan, Console console) {
    console.say("%s: %s", plan.placement(), plan.scheduled().message());
    plan.problems().forEach(problem -> console.say(Colour.RED, "Problem: " + problem));
    console.blankLine();
    if (!plan.decisions().isEmpty()) {
      Table table = new Table("MEMBER", "PICKED", "WHY");
      for (Decision each : plan.decisions()) {
        table.row(each.clusterName(), each.picked() ? "yes" : "no", each.message());
      }
      table.print(console);
      console.blankLine();
    }
    for (Plan.Member member : plan.members()) {
      boolean idle = member.changes().isEmpty() && member.problem().isEmpty();
      console.say("On %s:%s", member.clusterName(), idle ? " no change" : "");
      if (member.fromAssignment()) {
        console.say(
            "  It pulls, so its live objects were not read. This is against its assignment.");
      }
      if (!member.problem().isEmpty()) {
        console.say(Colour.RED, "  Problem: " + member.problem());
      }
      member.changes().forEach(change -> print(change, console));
      console.blankLine();
    }
  }

  private static void print(PlannedChange change, Console console) {
    Colour colour =
        switch (change.action()) {
          case Create -> Colour.GREEN;
          case Update, Adopt, Release -> Colour.YELLOW;
          case Replace, Delete, Refuse -> Colour.RED;
        };
    console.say(
        colour,
        "  %-7s  %s%s"
            .formatted(
                Ascii.toLowerCase(change.action().name()),
                change.object(),
                change.message().isEmpty() ? "" : ": " + change.message()));
    for (Difference at : change.differences()) {
      boolean hidden = at.valueInHub() == null && at.valueInMember() == null;
      console.say(
          "             %s%s",
          at.path(),
          hidden ? "" : ": " + shown(at.valueInMember()) + " -> " + shown(at.valueInHub()));
    }
  }

  private static String shown(@Nullable String value) {
    return requireNonNullElse(value, "(absent)");
  }
}
