package dev.lull.backend.fabric8;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Suppliers;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import dev.lull.spi.Codec;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResource;
import io.fabric8.kubernetes.api.model.Namespaced;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Converts fabric8's model classes, and subclasses of its {@code CustomResource}. */
public final class Fabric8Codec implements Codec {
  private static final Supplier<ModelMapper> MAPPER =
      Suppliers.memoize(ModelMapper::forThisFabric8);

  /** For {@code ServiceLoader}. */
  public Fabric8Codec() {}

  @Override
  public boolean handles(Class<?> type) {
    return KubernetesResource.class.isAssignableFrom(type)
        || type.getName().startsWith("io.fabric8.kubernetes.api.model.");
  }

  @Override
  public Kind kindOf(Class<?> type) {
    String group = HasMetadata.getGroup(type);
    String version = HasMetadata.getVersion(type);
    checkArgument(
        HasMetadata.class.isAssignableFrom(type) && group != null && version != null,
        "The kind of %s is unknown: it needs HasMetadata, and fabric8's @Group and @Version",
        type.getName());
    return new Kind(group, version, HasMetadata.getKind(type));
  }

  @Override
  public Optional<String> pluralOf(Class<?> type) {
    // Even without @Plural, fabric8's generator names the CRD by this rule.
    return Optional.of(HasMetadata.getPlural(type));
  }

  @Override
  public boolean isClusterScoped(Class<?> type) {
    // A GenericKubernetesResource stands for any kind, so it states nothing.
    return HasMetadata.class.isAssignableFrom(type)
        && !Namespaced.class.isAssignableFrom(type)
        && !GenericKubernetesResource.class.isAssignableFrom(type);
  }

  @Override
  public <T> T decode(byte[] json, Class<T> type) {
    return MAPPER.get().read(json, type);
  }

  @Override
  public ObjectNode encode(Object value) {
    return Json.object(MAPPER.get().write(value));
  }

  @Override
  public JsonNode encodePart(Object value) {
    return Json.MAPPER.readTree(MAPPER.get().write(value));
  }

  @Override
  public Map<String, Class<?>> fieldsOf(Class<?> type) {
    return MAPPER.get().fieldsOf(type);
  }
}
