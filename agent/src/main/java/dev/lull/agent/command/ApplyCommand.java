package dev.lull.agent.command;

import dev.lull.Cache;
import dev.lull.Source;
import dev.lull.agent.command.Console.Colour;
import dev.lull.agent.config.Configuration;
import dev.lull.agent.failure.Failure;
import dev.lull.agent.failure.Failure.Exit;
import dev.lull.agent.hub.Hub;
import dev.lull.agent.hub.Observer;
import dev.lull.controllers.fleet.Fleet;
import dev.lull.controllers.fleet.api.ClusterResourcePlacement;
import dev.lull.controllers.fleet.bundle.BundleRequest;
import dev.lull.controllers.fleet.bundle.BundleWriter;
import dev.lull.model.Condition;
import dev.lull.model.Key;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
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

  @Option(names = "--wait", description = "Waits until the placement is Ready.")
  boolean await;

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "How long --wait waits. Default: 5m.")
  Duration timeout = Duration.ofMinutes(5);

  ApplyCommand() {
    super(HUB_AND_FLEET);
  }

  @Override
  void run(Configuration configuration, Console console) throws IOException, InterruptedException {
    BundleRequest request = bundle.request(name, files, namespace, console);
    try (Hub hub = Hub.ofFleet(configuration)) {
      BundleWriter.Applied applied =
          Fleet.apply(
              hub.cluster(),
              configuration.fleet(),
              request,
              warning -> console.warn("%s", warning));
      console.say("%s", summary(applied));
      if (await) {
        awaitReady(hub, applied.generation());
        console.say(Colour.GREEN, name + " is Ready");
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

  private void awaitReady(Hub hub, long generation) throws InterruptedException {
    Observer observer = new Observer(hub.cluster());
    Cache<ClusterResourcePlacement> cache =
        observer.watch(Source.of(ClusterResourcePlacement.class).where("metadata.name", name));
    Supplier<Optional<Condition>> ready =
        () ->
            cache
                .get(Key.of(name))
                .map(ClusterResourcePlacement::status)
                .filter(status -> status.observedGeneration() >= generation)
                .flatMap(
                    status ->
                        status.conditions().stream()
                            .filter(each -> each.type().equals("Ready"))
                            .findFirst());
    if (!observer.await(timeout, () -> ready.get().filter(Condition::holds).isPresent())) {
      throw new Failure(
          Exit.FAILED,
          "%s is applied, and not Ready yet: %s",
          name,
          ready.get().map(Condition::message).orElse("no agent has seen it; is one running?"));
    }
  }
}
