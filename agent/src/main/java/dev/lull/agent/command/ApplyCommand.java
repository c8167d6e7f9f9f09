package dev.lull.agent.command;

import dev.lull.agent.config.Configuration;
import dev.lull.agent.hub.Hub;
import dev.lull.agent.release.LivePlacement;
import dev.lull.agent.release.Waiter;
import dev.lull.controllers.fleet.Fleet;
import dev.lull.controllers.fleet.bundle.BundleRequest;
import dev.lull.controllers.fleet.bundle.BundleWriter;
import dev.lull.model.Key;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "apply",
    description = {
      "Places a set of manifests on the members, as one revision.",
      "The hub only stores them. The ClusterResourcePlacement NAME is created for all members, or keeps its policy and strategy. What an earlier apply had and this one lacks is pruned."
    },
    footer = {
      "",
      "Examples:",
      "  lull apply shop -f manifests/ --wait",
      "  helm template web ./chart -n web --include-crds |",
      "      lull apply web -f - -n web --create-namespace -l env=prod",
      "  kubectl delete crp web   # removes it from the members"
    })
final class ApplyCommand extends Subcommand {
  @Parameters(paramLabel = "NAME", description = "The placement's name.")
  String name = "";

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
      description =
          "The namespace of objects that need one and name none. Default: that of the last apply, or else default.")
  String namespace = "";

  @Mixin final BundleOptions bundle = new BundleOptions();

  @Option(names = "--wait", description = "Waits as lull wait does.")
  boolean await;

  @Mixin final WaitOptions waiting = new WaitOptions();

  @Mixin final Output output = new Output();

  /** What {@code -o} prints. */
  record Result(String placement, BundleWriter.Applied applied, Waiter.@Nullable Result waited) {}

  ApplyCommand() {
    super(HUB_AND_FLEET);
  }

  @Override
  void run(Configuration configuration, Console console) throws IOException, InterruptedException {
    waiting.checkUsed(await);
    BundleRequest request = bundle.request(name, files, namespace, console);
    try (Hub hub = Hub.ofFleet(configuration)) {
      BundleWriter.Applied applied =
          Fleet.apply(
              hub.cluster(),
              configuration.fleet(),
              request,
              warning -> console.warn("%s", warning));
      Console progress = output.progress(console);
      progress.say("%s", summary(applied));
      Waiter.Result waited =
          await
              ? waiting.await(
                  new LivePlacement(hub.cluster(), Key.of(name)),
                  configuration,
                  !applied.written(),
                  progress)
              : null;
      output.printResult(console, new Result(name, applied, waited));
      if (waited != null) {
        waited.check();
      }
    }
  }

  private String summary(BundleWriter.Applied applied) {
    String objects = applied.objects() + (applied.objects() == 1 ? " object" : " objects");
    if (applied.created() || !applied.written()) {
      return "ClusterResourcePlacement %s %s: %s"
          .formatted(name, applied.created() ? "created" : "unchanged", objects);
    }
    return "ClusterResourcePlacement %s updated: %s (%s added, %s changed, %s removed)"
        .formatted(name, objects, applied.added(), applied.changed(), applied.removed());
  }
}
