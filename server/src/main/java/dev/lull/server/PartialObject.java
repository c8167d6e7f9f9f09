package dev.lull.server;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.lull.internal.codec.JacksonFields;
import dev.lull.model.Json;
import dev.lull.model.Metadata;
import java.lang.reflect.Method;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Lets a function that expects whole objects convert the partial ones of a server-side apply.
 *
 * <p>The object is completed twice, with different placeholders, and both are converted. What the
 * results have in common depends on no placeholder, so it is the conversion of the part.
 */
final class PartialObject {
  private static final JsonNode ABSENT = MissingNode.getInstance();

  /** 1 or 2. */
  private final int variant;

  private PartialObject(int variant) {
    this.variant = variant;
  }

  /** A copy in which each absent field that is not {@code @Nullable} has a placeholder. */
  static ObjectNode completed(ObjectNode object, Class<?> type, int variant) {
    return new PartialObject(variant)
        .complete(object, Json.MAPPER.constructType(type), List.of())
        .asObject();
  }

  /** What two trees agree on; missing if that is nothing. */
  static JsonNode common(JsonNode one, JsonNode other) {
    if (one.equals(other)) {
      return one;
    }
    if (one.isArray() && other.isArray() && one.size() == other.size()) {
      ArrayNode items = Json.MAPPER.createArrayNode();
      for (int i = 0; i < one.size(); i++) {
        items.add(common(one.path(i), other.path(i)));
      }
      return items.removeIf(JsonNode::isMissingNode).isEmpty() ? ABSENT : items;
    }
    ObjectNode fields = Json.object();
    one.forEachEntry((name, value) -> fields.set(name, common(value, other.path(name))));
    return fields.removeIf(JsonNode::isMissingNode).isEmpty() ? ABSENT : fields;
  }

  private JsonNode complete(JsonNode value, JavaType type, List<JavaType> enclosing) {
    if (type.isCollectionLikeType() || type.isMapLikeType()) {
      return completeItems(value, type, enclosing);
    }
    if (!isUsersClass(type.getRawClass()) || enclosing.contains(type) || value.isValueNode()) {
      return value.isMissingNode() ? placeholder(type.getRawClass()) : value;
    }
    List<JavaType> path = ImmutableList.<JavaType>builder().addAll(enclosing).add(type).build();
    ObjectNode fields = value.isObject() ? Json.object().setAll(value.asObject()) : Json.object();
    for (BeanProperty property : JacksonFields.properties(Json.MAPPER, type)) {
      String name = property.getName();
      if (fields.has(name) || !isNullable(property)) {
        fields.set(name, complete(fields.path(name), property.getType(), path));
      }
    }
    return fields.removeIf(JsonNode::isMissingNode);
  }

  private JsonNode completeItems(JsonNode value, JavaType type, List<JavaType> enclosing) {
    JavaType item = requireNonNull(type.getContentType());
    JsonNode extra =
        value.isMissingNode() && variant == 2 ? complete(ABSENT, item, enclosing) : ABSENT;
    if (value.isValueNode()) {
      return value;
    }
    if (type.isMapLikeType()) {
      ObjectNode entries = Json.object().set("2", extra);
      value.forEachEntry((key, each) -> entries.set(key, complete(each, item, enclosing)));
      return value.isArray() ? value : entries.removeIf(JsonNode::isMissingNode);
    }
    ArrayNode items = Json.MAPPER.createArrayNode().add(extra);
    value.forEach(each -> items.add(complete(each, item, enclosing)));
    return value.isObject() ? value : items.removeIf(JsonNode::isMissingNode);
  }

  /** Missing for a primitive, which is never null, and for a class with no obvious values. */
  private JsonNode placeholder(Class<?> type) {
    Object[] constants = type.getEnumConstants();
    Object value = null;
    if (constants != null && constants.length > 0) {
      value = constants[variant % constants.length];
    } else if (type == String.class) {
      value = Integer.toString(variant);
    } else if (type == Boolean.class) {
      value = variant == 2;
    } else if (Number.class.isAssignableFrom(type)) {
      value = variant;
    } else if (type == Duration.class) {
      value = Duration.ofDays(variant).toString();
    } else if (type == Instant.class || type == OffsetDateTime.class) {
      value = Instant.EPOCH.plus(Duration.ofDays(variant)).toString();
    }
    return value == null ? ABSENT : Json.MAPPER.valueToTree(value);
  }

  /** In the clients' own classes every field may be null, so a function must expect that. */
  static boolean isUsersClass(Class<?> type) {
    return !type.isPrimitive()
        && !type.isEnum()
        && !type.isArray()
        && type != Metadata.class
        && Stream.of("java.", "tools.jackson.", "com.fasterxml.", "io.fabric8.", "io.kubernetes.")
            .noneMatch(type.getName()::startsWith);
  }

  private static boolean isNullable(BeanProperty property) {
    return property.getMember().getMember() instanceof Method getter
        && Stream.concat(
                Stream.of(getter.getAnnotations()),
                Stream.of(getter.getAnnotatedReturnType().getAnnotations()))
            .anyMatch(each -> each.annotationType().getSimpleName().equals("Nullable"));
  }
}
