package dev.lull.reliability.oracle;

import com.google.common.base.Ascii;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * What the driver does on a member. It signs each deed with an annotation, a deletion beforehand.
 * Whatever is not signed is put down to the agent.
 */
public enum Hand {
  CREATED,
  EDITED,
  UNMARKED,
  DELETED;

  public String annotation() {
    return "by-hand/" + Ascii.toLowerCase(name());
  }

  boolean signed(JsonNode object) {
    return object.at("/metadata/annotations").has(annotation());
  }

  static List<JsonNode> signatures(JsonNode object) {
    return Stream.of(values())
        .map(deed -> object.at("/metadata/annotations").path(deed.annotation()))
        .filter(signature -> !signature.isMissingNode())
        .toList();
  }
}
