package dev.lull.controllers.fleet.remote;

import dev.lull.controllers.fleet.api.ApplyStrategy;
import dev.lull.controllers.fleet.api.Difference;
import dev.lull.controllers.fleet.api.MemberPlacementStatus;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.ReportBackStrategy;
import dev.lull.controllers.fleet.api.Strategy;
import dev.lull.controllers.fleet.api.WorkloadStatus;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.History;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.MemberReport;
import dev.lull.controllers.fleet.model.Problem;
import dev.lull.controllers.fleet.model.Rendering;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.model.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ObjectNode;

/** Work and reports that use every part of their formats. */
public final class Samples {
  static final Instant NOW = Instant.parse("2030-01-01T00:00:00.123Z");
  static final ObjectId WEB = new ObjectId("apps", "v1", "Deployment", "shop", "web");
  static final ObjectId CONFIG = new ObjectId("", "v1", "ConfigMap", "shop", "config");
  static final ObjectId OLD = new ObjectId("batch", "v1", "Job", "shop", "old");

  private Samples() {}

  static Item item(ObjectId id, String value) {
    ObjectNode object =
        Json.object()
            .put("apiVersion", id.type().apiVersion())
            .put("kind", id.kind())
            .put("value", value);
    object.putObject("metadata").put("namespace", id.namespace()).put("name", id.name());
    return Item.of(object);
  }

  public static Work work(String value) {
    Rendering plain =
        new Content(List.of(item(WEB, value), item(CONFIG, "é"))).renderFor("east", Map.of());
    return new Work(
        Work.Goal.PLACE,
        Optional.of(
            new Rendering(
                plain.objects(),
                Map.of(CONFIG, "no such path"),
                Set.of(OLD),
                Set.of(WEB),
                plain.digest())),
        Json.MAPPER.readValue(
            "{\"ignoreFields\": [{\"kind\": \"Service\", \"paths\": [\"/a\"]}]}",
            ApplyStrategy.class),
        NOW,
        new History(Instant.MAX, List.of(new History.Span(NOW, NOW)), true),
        Optional.of(Set.of(WEB.type(), CONFIG.type(), OLD.type())),
        true,
        Set.of(OLD),
        new Strategy.DeleteStrategy(Strategy.Propagation.Abandon, true, false),
        true,
        Duration.ofSeconds(60),
        false,
        true,
        true,
        Optional.of(ReportBackStrategy.Destination.WorkAPI));
  }

  public static MemberReport report(
      Work work, Optional<MemberReport.Obstacle> obstacle, int problems, String status) {
    MemberPlacementStatus.Failed failed =
        new MemberPlacementStatus.Failed(WEB, "Forbidden", "Not so");
    MemberPlacementStatus.Differing differing =
        new MemberPlacementStatus.Differing(CONFIG, List.of(new Difference("/a", "1", null)), 3);
    return new MemberReport(
        work,
        obstacle,
        IntStream.range(0, problems)
            .mapToObj(number -> ObjectId.of(WEB.type(), work.wanted().digest(), "n" + number))
            .map(id -> Problem.of(id, Problem.subjectOf(id) + "0", Problem.Type.UNAVAILABLE))
            .collect(Collectors.toSet()),
        Optional.of(failed),
        Optional.empty(),
        true,
        MemberReport.Listed.of(List.of(failed)),
        MemberReport.Listed.of(List.of(differing)),
        MemberReport.Listed.of(List.of()),
        MemberReport.Listed.of(List.of(failed)),
        MemberReport.Listed.of(List.of(new WorkloadStatus(WEB, 3, 2, 1, "Starting"))),
        List.of(new MemberReport.ObjectStatus(WEB, 2, Json.object(status))),
        true);
  }
}
