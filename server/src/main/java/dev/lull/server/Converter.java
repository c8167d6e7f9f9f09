package dev.lull.server;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/**
 * Converts one kind between any two of its versions. The conversions must form a tree, so that an
 * object returns by the steps by which it left, and each can restore what it lost.
 */
final class Converter {
  private final Kind kind;
  private final String crdName;

  /** By the version before and the version after. */
  private final Table<String, String, ConversionStep<?, ?>> steps = HashBasedTable.create();

  private final Map<String, ListKeys> keysByVersion = new HashMap<>();

  /** Refuses conversions that give no way, or several, between two versions. */
  Converter(List<ConversionWebhook> conversions) {
    this.kind = conversions.get(0).kind();
    this.crdName = conversions.get(0).crdName();
    for (ConversionWebhook conversion : conversions) {
      String older = conversion.up().from().kind().version();
      String newer = conversion.up().to().kind().version();
      checkArgument(
          route(older, newer, "").isEmpty(),
          "There are two ways to convert %s from %s to %s; remove one Webhook.converting",
          kind.name(),
          older,
          newer);
      steps.put(older, newer, conversion.up());
      steps.put(newer, older, conversion.down());
      keysByVersion.put(older, conversion.up().from().listKeys());
      keysByVersion.put(newer, conversion.up().to().listKeys());
    }
    versions().forEach(this::requireReaches);
  }

  Kind kind() {
    return kind;
  }

  String crdName() {
    return crdName;
  }

  /** Refuses a version that no chain of conversions leads to. */
  void requireReaches(String version) {
    checkArgument(
        route(kind.version(), version, "").isPresent(),
        "Nothing converts %s between %s and %s; add a Webhook.converting",
        kind.name(),
        version,
        kind.version());
  }

  /** A ConversionReview's response, without its uid. */
  ObjectNode review(String apiVersion, Iterable<ObjectNode> objects) {
    ObjectNode response = Json.object();
    ArrayNode converted = Json.MAPPER.createArrayNode();
    for (ObjectNode object : objects) {
      JsonNode metadata = object.path("metadata");
      try {
        // Kept as text, since the trees of a long list would take many times the memory.
        converted.addRawValue(new RawValue(convert(object, apiVersion).toString()));
      } catch (HandlerFailure e) {
        String name =
            metadata.path("namespace").asString("") + "/" + metadata.path("name").asString("");
        response
            .putObject("result")
            .put("status", "Failure")
            .put(
                "message",
                "%s %s cannot be converted to %s. %s"
                    .formatted(
                        kind.name(), name.replaceFirst("^/", ""), apiVersion, e.getMessage()));
        return response;
      }
    }
    response.putObject("result").put("status", "Success");
    return response.set("convertedObjects", converted);
  }

  ObjectNode convert(ObjectNode object, String apiVersion) {
    List<String> route =
        route(versionOf(object.path("apiVersion").asString("")), versionOf(apiVersion), "")
            .orElseThrow();
    ObjectNode current = object.deepCopy();
    LostFields lost = LostFields.removeFrom(current, keysByVersion);
    for (int i = 1; i < route.size(); i++) {
      String from = route.get(i - 1);
      String to = route.get(i);
      ConversionStep<?, ?> forth = requireNonNull(steps.get(from, to));
      ConversionStep<?, ?> back = requireNonNull(steps.get(to, from));
      ObjectNode next = forth.apply(current);
      JsonNode heldBefore = MissingNode.getInstance();
      LostFields.Note note = lost.take(to).orElse(null);
      if (note != null) {
        next = Restoration.of(note, current, next, back);
        heldBefore = note.original();
      }
      ObjectNode returned = back.heldPart(back.apply(forth.heldPart(next, heldBefore)), current);
      lost.remember(from, current, returned);
      current = next;
    }
    lost.addTo(current);
    return current;
  }

  private String versionOf(String apiVersion) {
    return versions().stream()
        .filter(version -> apiVersion.equals(kind.group() + "/" + version))
        .findFirst()
        .orElseThrow(() -> new HandlerFailure("The operator converts only " + versions()));
  }

  private Set<String> versions() {
    return new TreeSet<>(steps.rowKeySet());
  }

  /** The versions on the way, with both ends. */
  private Optional<List<String>> route(String from, String to, String cameFrom) {
    if (from.equals(to)) {
      return Optional.of(new ArrayList<>(List.of(to)));
    }
    Optional<List<String>> rest =
        steps.row(from).keySet().stream()
            .filter(next -> !next.equals(cameFrom))
            .flatMap(next -> route(next, to, from).stream())
            .findFirst();
    rest.ifPresent(versions -> versions.add(0, from));
    return rest;
  }
}
