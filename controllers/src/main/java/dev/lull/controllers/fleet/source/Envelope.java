package dev.lull.controllers.fleet.source;

import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.ResourcePlacement;
import dev.lull.controllers.fleet.kinds.ApplyOrder;
import dev.lull.controllers.fleet.kinds.Authored;
import dev.lull.controllers.fleet.kinds.Exclusions;
import dev.lull.controllers.fleet.kinds.Kinds;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What comes out of one envelope.
 *
 * @param index stands for the envelope in a revision: its name, its labels, and the names of its
 *     objects
 * @param objects cleaned
 * @param skipped those that are not placed, with the reason
 */
record Envelope(Item index, List<Item> objects, Map<ObjectId, String> skipped) {
  private static final String OBJECTS = "objects";

  /** An envelope holds something that it may not. The message quotes no value. */
  static final class InvalidException extends Exception {
    InvalidException(ObjectId envelope, String cause) {
      super(envelope + ": " + cause);
    }
  }

  static boolean is(ObjectId id) {
    return FleetApi.isEnvelope(id.group(), id.kind());
  }

  /** The objects that an {@link #index} names. */
  static List<ObjectId> namedBy(Item index) {
    return index
        .tree()
        .path(OBJECTS)
        .valueStream()
        .map(id -> Json.MAPPER.treeToValue(id, ObjectId.class))
        .toList();
  }

  /**
   * Checks and cleans an envelope's manifests.
   *
   * @param kinds tells how the hub serves a kind, if it does
   */
  static Envelope open(
      ObjectNode envelope,
      Placement placement,
      Function<Kind, Optional<Hub.Served>> kinds,
      Exclusions exclusions)
      throws InvalidException {
    ObjectId own = ObjectId.of(envelope);
    SortedMap<ObjectId, Item> objects = new TreeMap<>(ApplyOrder.APPLY);
    Map<ObjectId, String> skipped = new TreeMap<>();
    for (Map.Entry<String, JsonNode> entry : envelope.path("data").properties()) {
      ObjectNode manifest =
          entry.getValue() instanceof ObjectNode given ? given.deepCopy() : Json.object();
      Optional<String> fault =
          Authored.fault(manifest)
              .or(
                  () ->
                      scopeFault(
                          own,
                          ObjectId.of(manifest),
                          placement,
                          kinds.apply(ObjectId.of(manifest).type())));
      if (fault.isPresent()) {
        throw new InvalidException(own, "data[" + entry.getKey() + "]: " + fault.get());
      }
      manifest.withObjectProperty("metadata").remove("namespace");
      if (!own.namespace().isEmpty()) {
        manifest.withObjectProperty("metadata").put("namespace", own.namespace());
      }
      ObjectId id = ObjectId.of(manifest);
      Optional<String> exclusion = Authored.exclusion(manifest, exclusions);
      if (exclusion.isPresent()) {
        skipped.put(id, exclusion.get());
      } else if (objects.put(id, Item.of(Authored.clean(manifest))) != null) {
        throw new InvalidException(own, "it holds " + id + " twice");
      }
    }
    ObjectNode index =
        Json.object().put("apiVersion", own.type().apiVersion()).put("kind", own.kind());
    index.set(
        "metadata",
        envelope.withObjectProperty("metadata").deepCopy().retain("name", "namespace", "labels"));
    index.set(OBJECTS, Json.MAPPER.valueToTree(objects.keySet()));
    return new Envelope(Item.of(index), List.copyOf(objects.values()), skipped);
  }

  private static Optional<String> scopeFault(
      ObjectId envelope, ObjectId id, Placement placement, Optional<Hub.Served> served) {
    if (envelope.namespace().isEmpty()) {
      return served.map(Hub.Served::namespaced).orElse(!id.namespace().isEmpty())
          ? Optional.of(id + " is namespaced; use a ResourceEnvelope")
          : Optional.empty();
    } else if (served.filter(kind -> !kind.namespaced()).isPresent()) {
      return Optional.of(id + " is cluster-scoped; use a ClusterResourceEnvelope");
    } else if (!id.namespace().isEmpty() && !id.namespace().equals(envelope.namespace())) {
      return Optional.of(id + " is outside the envelope's namespace");
    }
    boolean tenant = placement instanceof ResourcePlacement;
    if (tenant && served.filter(Hub.Served::watchable).isEmpty()) {
      return Optional.of(
          "the hub does not serve " + id.type() + ", so a ResourcePlacement cannot place it");
    }
    // The hub lets nobody grant rights that they lack, but does not look inside an envelope.
    boolean askedFor =
        !tenant
            && placement.spec().resourceSelectors().stream()
                .anyMatch(
                    term ->
                        term.group().equals(envelope.group())
                            && term.kind().equals(envelope.kind()));
    return id.group().equals(Kinds.RBAC_GROUP) && !askedFor
        ? Optional.of(
            id
                + " is placed only by a ClusterResourcePlacement with a selector for ResourceEnvelopes")
        : Optional.empty();
  }
}
