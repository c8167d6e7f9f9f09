package dev.lull.internal.object;

import com.google.common.collect.MapMaker;
import dev.lull.model.Json;
import dev.lull.spi.Selection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Recognises an apply of what was read from a source that keeps only some fields. The fields that
 * were left out read as absent, so the apply would remove them from the server.
 */
public final class PartialObjects {
  private static final Set<Object> DECODED =
      Collections.newSetFromMap(new MapMaker().weakKeys().makeMap());

  private PartialObjects() {}

  static void remember(Object decoded) {
    DECODED.add(decoded);
  }

  /** Whether this very instance came from such a source, even if it has been edited since. */
  public static boolean isPartial(Object object) {
    return object instanceof StoredObject stored ? !stored.isWhole() : DECODED.contains(object);
  }

  /**
   * Whether an intent looks like a copy of such an object, and would lose a field. A copy has no
   * value, metadata aside, where the selection keeps none.
   *
   * @param owned the {@code fieldsV1} of the manager's last apply; missing if there was none
   */
  public static boolean isLossyCopy(Selection selection, ObjectNode intent, JsonNode owned) {
    Projection kept = Projection.of(selection);
    JsonNode content =
        Json.object().setAll(intent).without(List.of("apiVersion", "kind", "metadata"));
    return !kept.isWhole()
        && !addsValues(kept, content)
        && (overwritesGaps(kept, content) || dropsOwned(kept, intent, owned));
  }

  /**
   * As {@link #isLossyCopy}, for an intent that is known to be made from what was read. It may have
   * values of its own, which do not make up for the fields that it never saw.
   */
  public static boolean isLossyEdit(Selection selection, ObjectNode intent, JsonNode owned) {
    Projection kept = Projection.of(selection);
    return isLossyCopy(selection, intent, owned)
        || dropsOwned(kept, intent, owned)
        || hasTrimmedItem(kept, intent);
  }

  /** The error for such an apply. */
  public static IllegalArgumentException refusal(Object target) {
    return new IllegalArgumentException(
        target
            + " was read from a source that keeps only part of it, so applying it would remove the"
            + " rest. Build the object and its metadata afresh, or use patch");
  }

  private static boolean addsValues(Projection kept, JsonNode value) {
    if (kept.isWhole()) {
      return false;
    }
    if (value.isArray()) {
      return value.valueStream().anyMatch(item -> addsValues(kept, item));
    }
    return value
        .propertyStream()
        .anyMatch(
            field -> {
              Projection inner = kept.of(field.getKey());
              return inner == null
                  ? !isZero(field.getValue())
                  : addsValues(inner, field.getValue());
            });
  }

  /** Whether it sends a list whose items were trimmed, or a primitive that was never read. */
  private static boolean overwritesGaps(@Nullable Projection kept, JsonNode value) {
    return kept == null
        || (!kept.isWhole()
            && (value.isArray()
                || value
                    .propertyStream()
                    .anyMatch(field -> overwritesGaps(kept.of(field.getKey()), field.getValue()))));
  }

  /** Whether a list has an item with nothing but the few fields that are kept of it. */
  private static boolean hasTrimmedItem(@Nullable Projection kept, JsonNode value) {
    if (kept == null || kept.isWhole()) {
      return false;
    }
    return value.isArray()
        ? value.valueStream().anyMatch(item -> item.isObject() && !addsValues(kept, item))
        : value
            .propertyStream()
            .anyMatch(field -> hasTrimmedItem(kept.of(field.getKey()), field.getValue()));
  }

  /** Whether it lacks a field that the manager owns and the selection does not keep whole. */
  private static boolean dropsOwned(@Nullable Projection kept, JsonNode value, JsonNode owned) {
    if (kept != null && kept.isWhole()) {
      return false;
    }
    return value.isMissingNode()
        || owned.propertyNames().stream()
            .filter(name -> name.startsWith("f:"))
            .anyMatch(
                name ->
                    dropsOwned(
                        kept == null ? null : kept.of(name.substring(2)),
                        value.path(name.substring(2)),
                        owned.path(name)));
  }

  private static boolean isZero(JsonNode value) {
    return value.isContainer()
        ? value.isEmpty()
        : value.isNull() || List.of("", "0", "0.0", "false").contains(value.asString());
  }
}
