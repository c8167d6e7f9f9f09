package dev.lull.agent.command;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Futures;
import dev.lull.Cluster;
import dev.lull.agent.config.Configuration;
import dev.lull.agent.failure.Failure;
import dev.lull.agent.hub.Hub;
import dev.lull.controllers.discovery.ApiComparison;
import dev.lull.controllers.fleet.Fleet;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.catalog.ReportedApis;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.discovery.ApiCatalog;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "apis",
    description = "Shows which APIs differ between the hub and the members, and which are stale.",
    footer = {"", "Example:", "  lull apis -o json"})
final class ApisCommand extends Subcommand {
  private static final int AT_ONCE = 16;

  @Mixin final Output output = new Output();

  ApisCommand() {
    super(hubAnd("--namespace", "--allowed-exec"));
  }

  @Override
  void run(Configuration configuration, Console console) throws InterruptedException {
    FleetSettings settings = configuration.fleet();
    ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);
    try (Hub hub = Hub.ofFleet(configuration)) {
      Map<String, Future<ApiCatalog>> catalogs = new LinkedHashMap<>();
      catalogs.put("(hub)", Futures.immediateFuture(hub.cluster().apis()));
      for (MemberCluster member : hub.members()) {
        catalogs.put(
            member.metadata().name(), threads.submit(() -> catalog(hub, settings, member)));
      }
      ApiComparison comparison =
          ApiComparison.of(
              Maps.transformValues(catalogs, each -> requireNonNull(Futures.getUnchecked(each))));
      output.print(console, comparison, () -> print(comparison, console));
    } finally {
      threads.shutdownNow();
    }
  }

  static void print(ApiComparison comparison, Console console) {
    if (comparison.differences().isEmpty()) {
      console.say(
          "%s",
          comparison.doubts().isEmpty()
              ? "All clusters serve the same APIs."
              : "No difference is known.");
    } else {
      Table table = new Table("APIVERSION", "KIND", "SERVED BY", "MISSING FROM", "UNKNOWN IN");
      for (ApiComparison.Difference each : comparison.differences()) {
        table
            .row(each.kind().apiVersion(), each.kind().name())
            .add(names(each.servedBy()), names(each.missingFrom()), names(each.unknownIn()));
      }
      table.print(console);
    }
    if (!comparison.doubts().isEmpty()) {
      Table table = new Table("CLUSTER", "STALE", "REASON");
      for (ApiComparison.Doubt each : comparison.doubts()) {
        table.row(
            each.cluster(),
            each.apiVersion().isEmpty() ? "(all)" : each.apiVersion(),
            each.reason());
      }
      console.blankLine();
      table.print(console);
    }
  }

  private static String names(List<String> clusters) {
    return clusters.isEmpty() ? "-" : String.join(",", clusters);
  }

  private static ApiCatalog catalog(Hub hub, FleetSettings settings, MemberCluster member) {
    try {
      if (member.spec().pulls()) {
        return ReportedApis.of(hub.cluster(), settings.namespace(), member);
      }
      try (Cluster opened = Fleet.openMember(hub.cluster(), settings, member.metadata().name())) {
        return opened.refreshApis();
      }
    } catch (RuntimeException e) {
      return ApiCatalog.unknown().failed(String.valueOf(Failure.of(e).getMessage()));
    }
  }
}
