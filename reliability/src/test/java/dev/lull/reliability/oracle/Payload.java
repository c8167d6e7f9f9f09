package dev.lull.reliability.oracle;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The part of an object that its user wrote, and that a copy must have. */
final class Payload {
  private Payload() {}

  /** Hub and members are one release, so they add the same defaults. */
  static JsonNode of(ObjectNode object) {
    ObjectNode payload = object.objectNode();
    payload.putObject("labels");
    for (Map.Entry<String, JsonNode> label : object.at("/metadata/labels").properties()) {
      if (!label.getKey().matches("fleet\\.lull\\.dev/.*|kubernetes\\.io/metadata\\.name")) {
        payload.withObjectProperty("labels").set(label.getKey(), label.getValue());
      }
    }
    if (object.has("data")) {
      payload.set("data", object.get("data"));
    }
    if (object.path("spec") instanceof ObjectNode spec) {
      // Each cluster gives a Service an address of its own.
      payload.set("spec", spec.deepCopy().without(List.of("clusterIP", "clusterIPs")));
    }
    return payload;
  }

  /** For a manifest that no server has stored: the copy's spec may have defaults too. */
  static boolean hasManifest(ObjectNode copy, ObjectNode manifest) {
    JsonNode live = of(copy);
    JsonNode written = of(manifest);
    return live.path("labels").equals(written.path("labels"))
        && live.path("data").equals(written.path("data"))
        && includes(live.path("spec"), written.path("spec"));
  }

  private static boolean includes(JsonNode live, JsonNode written) {
    if (written.isArray()) {
      return live.size() == written.size()
          && IntStream.range(0, written.size())
              .allMatch(index -> includes(live.path(index), written.path(index)));
    }
    return written.isValueNode()
        ? live.equals(written)
        : written.properties().stream()
            .allMatch(field -> includes(live.path(field.getKey()), field.getValue()));
  }
}
