package dev.lull.spi;

import dev.lull.model.Kind;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Converts one client's model classes to and from JSON. Codecs are found by {@code ServiceLoader}
 * and chosen by the model class, whichever backend is active.
 */
public interface Codec {
  /** Whether the class is one of this codec's: a whole object, or a part such as a status. */
  boolean handles(Class<?> type);

  /** The kind of a whole object's class. */
  Kind kindOf(Class<?> type);

  /** The resource name, if the class states it. */
  Optional<String> pluralOf(Class<?> type);

  /** Whether the class states that its objects have no namespace. */
  default boolean isClusterScoped(Class<?> type) {
    return false;
  }

  /** Reads an object, ignoring fields that the class lacks. */
  <T> T decode(byte[] json, Class<T> type);

  /** Writes what the caller set: no nulls, and no collections that the class starts empty. */
  ObjectNode encode(Object value);

  /** As {@link #encode}, for a field's value, which may be a scalar such as a quantity. */
  default JsonNode encodePart(Object value) {
    return encode(value);
  }

  /** The JSON fields that a class declares, with their classes. Empty for maps and scalars. */
  Map<String, Class<?>> fieldsOf(Class<?> type);
}
