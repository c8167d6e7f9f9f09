package dev.lull.internal.write;

import static com.google.common.base.Preconditions.checkArgument;

import dev.lull.internal.codec.Models;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A status as its class describes it: what the caller set, and an explicit null for each declared
 * field that the caller did not.
 *
 * @param replaced pointers to the maps in it, whose missing keys are cleared too
 */
public record StatusIntent(ObjectNode status, Set<String> replaced) {
  /** For a record, a client's model class, or a tree, which declares nothing. */
  public static StatusIntent of(Object status) {
    StatusIntent intent = new StatusIntent(Models.encode(status), new HashSet<>());
    checkArgument(
        !intent.status.at("/metadata/name").isString()
            || !(intent.status.has("spec") || intent.status.has("status")),
        "A status write takes the status alone, not the whole object");
    if (!(status instanceof JsonNode)) {
      intent.declare(intent.status, Models.fieldsOf(status.getClass()), JsonPointer.empty());
    }
    return intent;
  }

  private void declare(ObjectNode value, Map<String, Class<?>> fields, JsonPointer at) {
    fields.forEach(
        (name, type) -> {
          if (!value.has(name)) {
            value.putNull(name);
          } else if (value.get(name) instanceof ObjectNode inner) {
            Map<String, Class<?>> innerFields = Models.fieldsOf(type);
            if (innerFields.isEmpty()) {
              replaced.add(at.appendProperty(name).toString());
            }
            declare(inner, innerFields, at.appendProperty(name));
          }
        });
  }
}
