package dev.lull.agent.command;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Futures;
import dev.lull.Cluster;
import dev.lull.agent.config.Configuration;
import dev.lull.agent.config.Settings;
import dev.lull.agent.failure.Failure;
import dev.lull.agent.hub.Hub;
import dev.lull.controllers.discovery.ApiComparison;
import dev.lull.controllers.fleet.Fleet;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.discovery.ApiCatalog;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "apis",
    description = "Shows which APIs differ between the hub and the members, and which are stale.",
    footer = {"", "Example:", "  java -jar lull-agent.jar apis -o json"})
final class ApisCommand extends Subcommand {
  private static final int AT_ONCE = 16;

  @Mixin final Output output = new Output();

  ApisCommand() {
    super(Settings.hubAnd(Settings.NAMESPACE, Settings.ALLOWED_EXEC));
  }

  @Override
  void run(Configuration configuration, Console console) throws InterruptedException {
    FleetSettings settings = configuration.fleet();
    ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);
    try (Hub hub = Hub.ofFleet(configuration)) {
      Map<String, Future<ApiCatalog>> catalogs = new LinkedHashMap<>();
      catalogs.put("(hub)", Futures.immediateFuture(hub.cluster().apis()));
      for (MemberCluster member : hub.members()) {
        String name = member.metadata().name();
        catalogs.put(name, threads.submit(() -> catalog(hub, settings, name)));
      }
      ApiComparison comparison =
          ApiComparison.of(
              Maps.transformValues(catalogs, each -> requireNonNull(Futures.getUnchecked(each))));
      output.print(
          console,
          comparison,
          () -> comparison.text().lines().forEach(line -> console.say("%s", line)));
    } finally {
      threads.shutdownNow();
    }
  }

  private static ApiCatalog catalog(Hub hub, FleetSettings settings, String name) {
    try (Cluster member = Fleet.openMember(hub.cluster(), settings, name)) {
      return member.refreshApis();
    } catch (RuntimeException e) {
      return ApiCatalog.unknown().failed(String.valueOf(Failure.of(e).getMessage()));
    }
  }
}
