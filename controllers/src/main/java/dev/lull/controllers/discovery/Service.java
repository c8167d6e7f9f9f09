package dev.lull.controllers.discovery;

import dev.lull.Source;
import dev.lull.model.ApiKind;
import dev.lull.model.Key;
import dev.lull.model.Metadata;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What is cached of a Service. */
@ApiKind(version = "v1")
record Service(Metadata metadata, @Nullable Spec spec) {
  static final Source<Service> SOURCE =
      Source.of(Service.class).keeping("/spec/type", "/spec/externalName");

  Key key() {
    return Key.of(metadata.namespace(), metadata.name());
  }

  /**
   * The external name, only while the type is ExternalName: the field outlasts a change of type.
   */
  Optional<String> externalName() {
    return spec != null && Objects.equals(spec.type, "ExternalName")
        ? Optional.ofNullable(spec.externalName)
        : Optional.empty();
  }

  record Spec(@Nullable String type, @Nullable String externalName) {}
}
