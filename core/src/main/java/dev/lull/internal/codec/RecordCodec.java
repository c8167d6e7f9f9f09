package dev.lull.internal.codec;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.lull.model.ApiKind;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import dev.lull.spi.Codec;
import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The codec for records, and for any other class that no client claims. */
final class RecordCodec implements Codec {
  @Override
  public boolean handles(Class<?> type) {
    return true;
  }

  @Override
  public Kind kindOf(Class<?> type) {
    ApiKind annotation = type.getAnnotation(ApiKind.class);
    if (annotation == null) {
      throw new IllegalArgumentException(
          type.getName()
              + " does not name a kind. Annotate it with @ApiKind, use Source.of(kind), or, for a"
              + " client's model class, put that client's Lull backend on the classpath");
    }
    String name = annotation.kind().isEmpty() ? type.getSimpleName() : annotation.kind();
    return new Kind(annotation.group(), annotation.version(), name);
  }

  @Override
  public Optional<String> pluralOf(Class<?> type) {
    return Optional.ofNullable(type.getAnnotation(ApiKind.class))
        .map(ApiKind::plural)
        .filter(plural -> !plural.isEmpty());
  }

  @Override
  public <T> T decode(byte[] json, Class<T> type) {
    return Json.MAPPER.readValue(json, type);
  }

  @Override
  public ObjectNode encode(Object value) {
    JsonNode tree = Json.MAPPER.valueToTree(value);
    checkArgument(tree.isObject(), "A %s is not a JSON object", value.getClass().getName());
    return (ObjectNode) tree;
  }

  @Override
  public Map<String, Class<?>> fieldsOf(Class<?> type) {
    Map<String, Class<?>> fields = new LinkedHashMap<>();
    if (type.isRecord()) {
      for (RecordComponent component : type.getRecordComponents()) {
        JsonProperty renamed = component.getAccessor().getAnnotation(JsonProperty.class);
        boolean keepsName = renamed == null || renamed.value().isEmpty();
        fields.put(keepsName ? component.getName() : renamed.value(), component.getType());
      }
    }
    return fields;
  }
}
