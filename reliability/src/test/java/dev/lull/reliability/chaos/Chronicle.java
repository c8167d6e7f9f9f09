package dev.lull.reliability.chaos;

import dev.lull.reliability.oracle.Change;
import dev.lull.reliability.oracle.History;
import dev.lull.reliability.stage.Journal;
import dev.lull.reliability.stage.Stage;
import dev.lull.testkit.AuditLog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/** A seed's history for people: the driver's steps among the changes, then the agent's writes. */
final class Chronicle {
  private static final List<String> TELLING =
      List.of(
          "/metadata/generation",
          "/metadata/deletionTimestamp",
          "/metadata/annotations/fleet.lull.dev~1origin",
          "/data/value",
          "/spec/value",
          "/spec/policy",
          "/spec/bundle/id",
          "/spec/holderIdentity",
          "/spec/template/spec/containers/0/image",
          "/status/observedGeneration",
          "/status/replicas",
          "/status/updatedReplicas",
          "/status/availableReplicas",
          "/status/revision");

  /** A line, and how many changes came before it. */
  private record Line(int place, String text) {}

  private final Supplier<History> history;
  private final List<Line> notes = new ArrayList<>();

  Chronicle(Journal journal, Scene scene) {
    history =
        journal.record(
            address -> scene.covers(address) || address.namespace().equals(Stage.SYSTEM));
  }

  void note(String text) {
    notes.add(new Line(history.get().changes().size(), Instant.now() + " " + text));
  }

  /** Writes it to a report, and returns it. */
  String write(String fileName, Map<String, AuditLog> audits) {
    List<Line> lines = new ArrayList<>(notes);
    List<Change> changes = history.get().changes();
    for (int place = 0; place < changes.size(); place++) {
      lines.add(new Line(place, describe(changes.get(place))));
    }
    lines.sort(Comparator.comparingInt(Line::place));
    StringJoiner text = new StringJoiner("\n", "", "\n");
    lines.forEach(line -> text.add(line.text()));
    audits.forEach(
        (cluster, log) -> {
          text.add("The agent's writes, in the audit log of " + cluster + ":");
          log.writes().forEach(request -> text.add("  " + request));
        });
    try {
      Files.writeString(Stage.report(fileName), text.toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static String describe(Change change) {
    StringJoiner text = new StringJoiner(" ");
    text.add("    " + change.revision()).add(change.address() + ":");
    if (change.removed()) {
      return text.add("removed").toString();
    }
    for (String pointer : TELLING) {
      JsonNode value = change.object().at(pointer);
      if (!value.isMissingNode()) {
        text.add(pointer.replaceFirst(".*(/|~1)", "") + "=" + value);
      }
    }
    text.add(reasons(change.object().path("status")));
    for (JsonNode member : change.object().at("/status/placementStatuses")) {
      text.add(
          "%s@%s%s"
              .formatted(
                  member.path("clusterName").asString(), member.path("revision"), reasons(member)));
    }
    return text.toString();
  }

  private static String reasons(JsonNode status) {
    List<String> reasons = status.path("conditions").findValuesAsString("reason");
    return reasons.isEmpty() ? "" : reasons.toString();
  }
}
