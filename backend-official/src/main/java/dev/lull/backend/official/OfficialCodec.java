package dev.lull.backend.official;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.gson.JsonObject;
import dev.lull.model.ApiKind;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import dev.lull.spi.Codec;
import io.kubernetes.client.apimachinery.GroupVersionKind;
import io.kubernetes.client.apimachinery.GroupVersionResource;
import io.kubernetes.client.common.KubernetesType;
import io.kubernetes.client.util.ModelMapper;
import io.kubernetes.client.util.generic.dynamic.DynamicKubernetesObject;
import java.lang.reflect.Field;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Converts client-java's {@code V1*} classes, and the custom classes that its generator writes. */
public final class OfficialCodec implements Codec {
  /** For {@code ServiceLoader}. */
  public OfficialCodec() {}

  @Override
  public boolean handles(Class<?> type) {
    return KubernetesType.class.isAssignableFrom(type)
        || type.getName().startsWith("io.kubernetes.client.")
        || (!type.isRecord() && ModelGson.isGenerated(type));
  }

  @Override
  public Kind kindOf(Class<?> type) {
    ApiKind stated = type.getAnnotation(ApiKind.class);
    if (stated != null) {
      String name = stated.kind().isEmpty() ? withoutVersion(type, stated) : stated.kind();
      return new Kind(stated.group(), stated.version(), name);
    }
    return BuiltInKinds.of(type).orElseGet(() -> registeredKind(type));
  }

  /** The generator puts the version first: {@code V1alpha1Site} is the kind {@code Site}. */
  private static String withoutVersion(Class<?> type, ApiKind stated) {
    return type.getSimpleName()
        .replaceFirst("^(?i:" + Pattern.quote(stated.version()) + ")(?=[A-Z])", "");
  }

  private static Kind registeredKind(Class<?> type) {
    GroupVersionKind registered = ModelMapper.getGroupVersionKindByClass(type);
    checkArgument(
        registered != null,
        "The kind of %s is unknown: annotate it with @ApiKind, or register it with"
            + " ModelMapper.addModelMap",
        type.getName());
    return new Kind(registered.getGroup(), registered.getVersion(), registered.getKind());
  }

  @Override
  public Optional<String> pluralOf(Class<?> type) {
    ApiKind stated = type.getAnnotation(ApiKind.class);
    if (stated != null) {
      return Optional.of(stated.plural()).filter(plural -> !plural.isEmpty());
    }
    if (BuiltInKinds.of(type).isPresent()) {
      return Optional.empty(); // Spares loading ModelMapper, which scans the classpath.
    }
    return Optional.ofNullable(ModelMapper.getGroupVersionResourceByClass(type))
        .map(GroupVersionResource::getResource);
  }

  @Override
  public <T> T decode(byte[] json, Class<T> type) {
    String text = new String(json, UTF_8);
    return type == DynamicKubernetesObject.class
        ? type.cast(new DynamicKubernetesObject(ModelGson.GSON.fromJson(text, JsonObject.class)))
        : ModelGson.GSON.fromJson(text, type);
  }

  @Override
  public ObjectNode encode(Object value) {
    return (ObjectNode) encodePart(value);
  }

  @Override
  public JsonNode encodePart(Object value) {
    return Json.MAPPER.readTree(
        ModelGson.GSON.toJson(
            value instanceof DynamicKubernetesObject dynamic ? dynamic.getRaw() : value));
  }

  @Override
  public Map<String, Class<?>> fieldsOf(Class<?> type) {
    boolean isBean =
        ModelGson.isGenerated(type)
            || (KubernetesType.class.isAssignableFrom(type)
                && type != DynamicKubernetesObject.class);
    return isBean
        ? ImmutableMap.copyOf(Maps.transformValues(ModelGson.fields(type), Field::getType))
        : Map.of();
  }
}
