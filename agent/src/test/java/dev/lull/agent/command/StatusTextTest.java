package dev.lull.agent.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.agent.page.MadeUpFleet;
import dev.lull.agent.view.FleetSnapshot;
import dev.lull.agent.view.FleetView;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.model.Json;
import dev.lull.model.RawObject;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StatusTextTest {
  private static String print(Stream<RawObject> objects, String placement) {
    FleetSnapshot.Decoded fleet =
        new FleetSnapshot.Seen(objects.toList(), "").decode(placement::equals);
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    new StatusText(
            FleetView.of(fleet.members(), fleet.placements()),
            new Console(InputStream.nullInputStream(), out, out, Map.of(), false))
        .printEachMember();
    return text.toString().replaceAll(" +", " ");
  }

  @Test
  void aTokenThatIsNotRenewedGetsALineWhileItsMemberIsStillReady() {
    MemberCluster east =
        Json.MAPPER.readValue(
            """
            {"metadata": {"name": "east"}, "spec": {"mode": "Pull"}, "status": {"conditions": [
              {"type": "Ready", "status": "True"},
              {"type": "TokenRenewed", "status": "False", "message": "The token expires soon"}]}}
            """,
            MemberCluster.class);
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);

    new StatusText(
            FleetView.of(List.of(east), List.of()),
            new Console(InputStream.nullInputStream(), out, out, Map.of(), false))
        .printAll();

    assertThat(text.toString())
        .containsPattern("east +True")
        .contains("east: The token expires soon");
  }

  @Test
  void aPlacementShowsEachMembersWorkloads() {
    assertThat(print(MadeUpFleet.small(), "shop").lines())
        .contains(
            "east Deployment shop/web 2/2 2",
            "west Deployment shop/web 2/3 1 Not every replica is updated");
  }

  @Test
  void aLargeFleetShowsOnlyWorkloadsThatAreNotAvailable() {
    assertThat(print(MadeUpFleet.large(71, 81), "app-070"))
        .contains("site-080 Deployment shop/web 2/3", "1 of 81 workloads are listed")
        .doesNotContain("2/2 2");
  }

  @Test
  void aStagedReleaseShowsItsStagesAndTheNextCommand() {
    assertThat(print(Stream.of(MadeUpFleet.staged("production")), "web").lines())
        .contains(
            "Stages of revision 3: canary 1/1 AwaitingApproval, production 0/1 Pending.",
            "To go on: lull rollout approve web");
  }
}
