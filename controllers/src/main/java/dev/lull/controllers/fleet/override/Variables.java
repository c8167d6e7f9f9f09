package dev.lull.controllers.fleet.override;

import com.google.common.base.Strings;
import dev.lull.model.Json;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Puts a member's name and labels into the strings of an override's values. */
record Variables(String member, Map<String, String> labels) {
  private static final Pattern VARIABLE =
      Pattern.compile("\\$\\{MEMBER-CLUSTER-(?:NAME|LABEL-KEY-([^}$]*))}");

  /** A copy of the value. The labels that it needs and the member lacks go into {@code missing}. */
  JsonNode substitute(JsonNode value, Set<String> missing) {
    if (value.isObject()) {
      ObjectNode copy = Json.object();
      value.forEachEntry(
          (key, child) -> copy.set(substitute(key, missing), substitute(child, missing)));
      return copy;
    }
    if (value.isArray()) {
      ArrayNode copy = Json.MAPPER.createArrayNode();
      value.forEach(item -> copy.add(substitute(item, missing)));
      return copy;
    }
    return value.isString() ? StringNode.valueOf(substitute(value.asString(), missing)) : value;
  }

  private String substitute(String text, Set<String> missing) {
    return VARIABLE
        .matcher(text)
        .replaceAll(
            variable -> {
              String label = variable.group(1);
              String value = label == null ? member : labels.get(label);
              if (value == null) {
                missing.add(label);
              }
              return Matcher.quoteReplacement(Strings.nullToEmpty(value));
            });
  }
}
