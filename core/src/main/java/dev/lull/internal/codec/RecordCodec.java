package dev.lull.internal.codec;

import static com.google.common.base.Preconditions.checkArgument;

import dev.lull.model.ApiKind;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import dev.lull.spi.Codec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The codec for records, and for any other class that no client claims. */
final class RecordCodec implements Codec {
  private final JsonMapper mapper;

  RecordCodec(List<Codec> clientCodecs) {
    this.mapper = Json.MAPPER.rebuild().addModule(new EmbeddedModels(clientCodecs)).build();
  }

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
  public boolean isClusterScoped(Class<?> type) {
    ApiKind annotation = type.getAnnotation(ApiKind.class);
    return annotation != null && annotation.clusterScoped();
  }

  @Override
  public <T> T decode(byte[] json, Class<T> type) {
    return mapper.readValue(json, type);
  }

  @Override
  public ObjectNode encode(Object value) {
    JsonNode tree = mapper.valueToTree(value);
    checkArgument(tree.isObject(), "A %s is not a JSON object", value.getClass().getName());
    if (!value.getClass().isRecord()) {
      dropEmptyLists(tree); // A bean tends to start with them, so they are nothing that was set.
    }
    return (ObjectNode) tree;
  }

  @Override
  public Map<String, Class<?>> fieldsOf(Class<?> type) {
    return JacksonFields.of(mapper, type);
  }

  private static void dropEmptyLists(JsonNode tree) {
    if (tree instanceof ObjectNode fields) {
      fields.removeIf(value -> value.isArray() && value.isEmpty());
    }
    tree.forEach(RecordCodec::dropEmptyLists);
  }
}
