package dev.lull.controllers.fleet;

import static dev.lull.controllers.fleet.Waiting.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Fault;
import dev.lull.testkit.Match;
import dev.lull.testkit.Relay;
import dev.lull.testkit.Rule;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a restart has to check again waits behind what is new. */
class BacklogTest extends FleetScenario {
  private static final int WORKERS = 4;

  @Test
  @Tag("long")
  void aNewPlacementReachesAMemberAheadOfTheOldOnes() {
    Relay relay = intercept(east);
    // This one has east's ConfigMaps cached while the others still wait for its namespaces.
    hub.putConfig("base", "1");
    String base =
        selector("Namespace", "name: $NS, selectionScope: NamespaceWithResourceSelectors")
            + (", " + selector("ConfigMap", "name: base"));
    placement("ClusterResourcePlacement", namespace, base, ON_EAST).awaitReady();
    List<String> old = IntStream.range(0, 3 * WORKERS).mapToObj(each -> "old-" + each).toList();
    // Made early, since a placement that the agent saw before its object would take two revisions.
    hub.putConfig("new", "1");
    old.forEach(name -> hub.putConfig(name, "1"));
    old.stream().map(this::placeConfig).toList().forEach(Placed::awaitReady);
    stop();
    old.forEach(name -> east.patch("ConfigMap", name, "data: {value: edited}"));

    Rule namespaces =
        relay.on(Match.list("namespaces").and(Match.query("labelSelector"))).inject(Fault.hang());
    Rule laterRepairs =
        relay.on(Match.write().and(Match.path(".*/old-.*"))).after(WORKERS).inject(Fault.hang());
    Rule firstRepairs = relay.on(Match.write("configmaps")).inject(Fault.hang());
    AuditLog watches = east.mark().where(request -> request.resource().equals("configmaps"));
    restart();
    patiently().until(() -> !watches.openWatches().isEmpty());
    testbed.agent().awaitIdle();
    namespaces.close();
    patiently().until(() -> firstRepairs.hits() == WORKERS);

    placeConfig("new")
        .await(status -> assertThat(status.totals().selectedResources()).isEqualTo(1));
    firstRepairs.close();
    east.awaitConfig("new", "1");

    laterRepairs.close();
    old.forEach(name -> east.awaitConfig(name, "1"));
  }

  private Placed placeConfig(String name) {
    return placement("ResourcePlacement", name, selector("ConfigMap", "name: " + name), ON_EAST);
  }
}
