package dev.lull.agent.command;

import static com.google.common.base.Preconditions.checkArgument;

import dev.lull.Cache;
import dev.lull.Source;
import dev.lull.agent.config.Configuration;
import dev.lull.agent.failure.Failure;
import dev.lull.agent.failure.Failure.Exit;
import dev.lull.agent.hub.Hub;
import dev.lull.agent.hub.Observer;
import dev.lull.agent.release.LivePlacement;
import dev.lull.agent.view.FleetView;
import dev.lull.controllers.fleet.api.ClusterResourcePlacement;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.ResourcePlacement;
import dev.lull.model.Key;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "status",
    description = "Shows placements by members, and the first cause of whatever is not ready.",
    footer = {
      "",
      "Examples:",
      "  lull status --watch",
      "  lull status web           # a ClusterResourcePlacement",
      "  lull status web -n shop   # a ResourcePlacement"
    })
final class StatusCommand extends Subcommand {
  private static final Duration REDRAW_PAUSE = Duration.ofMillis(200);

  @Parameters(
      arity = "0..1",
      paramLabel = "PLACEMENT",
      description = "Shows this one, with a line for each member.")
  String placement = "";

  @Option(
      names = {"-n", "--in-namespace"},
      paramLabel = "NS",
      description = "Shows only ResourcePlacements, in this namespace.")
  String namespace = "";

  @Option(
      names = {"-w", "--watch"},
      description = "Shows it again after each change, until it is stopped.")
  boolean watch;

  @Option(
      names = "--check",
      description =
          "Exits with 1 unless every placement shown is ready, and with none named, every member.")
  boolean check;

  @Mixin final Output output = new Output();

  StatusCommand() {
    super(hubAnd());
  }

  @Override
  void run(Configuration configuration, Console console) throws InterruptedException {
    checkArgument(!check || !watch, "--check looks once, so it takes no --watch; lull wait waits");
    Key wanted = wanted();
    try (Hub hub = Hub.ofFleet(configuration)) {
      Observer observer = new Observer(hub.cluster());
      Cache<MemberCluster> members = observer.watch(Source.of(MemberCluster.class));
      List<Cache<? extends Placement>> placements = new ArrayList<>();
      for (Source<? extends Placement> source : sources(wanted)) {
        placements.add(observer.watch(source));
      }
      Supplier<FleetView> view =
          () ->
              FleetView.of(
                  members.all(), placements.stream().flatMap(each -> each.all().stream()).toList());
      if (watch) {
        follow(observer, view, console);
      } else if (!placement.isEmpty() && view.get().placements().isEmpty()) {
        throw LivePlacement.missing(wanted);
      } else {
        FleetView now = view.get();
        print(now, console);
        if (check) {
          check(now);
        }
      }
    }
  }

  /** An empty name stands for all. */
  private Key wanted() {
    return placement.isEmpty()
        ? Key.of(namespace, "")
        : ObjectNames.placement(placement, namespace);
  }

  private void check(FleetView view) {
    List<String> unready =
        Stream.concat(
                view.members().stream()
                    .filter(it -> placement.isEmpty() && namespace.isEmpty() && !it.ready())
                    .map(it -> "member " + it.name()),
                view.placements().stream()
                    .filter(it -> !it.ready())
                    .map(it -> "placement " + it.title()))
            .toList();
    if (!unready.isEmpty()) {
      throw new Failure(Exit.FAILED, "Not ready: %s", String.join(", ", unready));
    }
  }

  private static List<Source<? extends Placement>> sources(Key wanted) {
    Source<ClusterResourcePlacement> clusterWide = Source.of(ClusterResourcePlacement.class);
    Source<ResourcePlacement> namespaced = Source.of(ResourcePlacement.class);
    if (wanted.equals(Key.of(""))) {
      return List.of(clusterWide, namespaced);
    }
    Source<? extends Placement> scope =
        wanted.namespace().isEmpty() ? clusterWide : namespaced.inNamespace(wanted.namespace());
    return List.of(wanted.name().isEmpty() ? scope : scope.where("metadata.name", wanted.name()));
  }

  /** Ends when nothing reads the output any more, as after {@code | head}. */
  private void follow(Observer observer, Supplier<FleetView> view, Console console)
      throws InterruptedException {
    FleetView shown = null;
    Optional<String> shownStaleReason = Optional.empty();
    while (!console.out().checkError()) {
      FleetView now = view.get();
      Optional<String> staleReason = observer.doubt();
      if (!now.equals(shown) || staleReason.isPresent() != shownStaleReason.isPresent()) {
        if (output.format == Output.Format.text) {
          console.newScreen(shown == null);
        }
        print(now, console);
        staleReason.ifPresent(why -> console.warn("This may be out of date: %s", why));
      }
      shown = now;
      shownStaleReason = staleReason;
      Thread.sleep(REDRAW_PAUSE.toMillis());
      observer.awaitChange();
    }
  }

  private void print(FleetView view, Console console) {
    StatusText text = new StatusText(view, console);
    output.print(console, view, placement.isEmpty() ? text::printAll : text::printEachMember);
  }
}
