package dev.lull.spi;

import static com.google.common.base.Preconditions.checkArgument;

import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import tools.jackson.databind.JsonNode;

/**
 * The object that a write is meant for.
 *
 * @param uid empty if the caller holds no particular object
 * @param resourceVersion empty if the caller holds no particular version
 */
public record Target(Kind kind, Key key, String uid, String resourceVersion) {
  /** Exactly this version of this object. */
  public static Target of(RawObject object) {
    return new Target(object.kind(), object.key(), object.uid(), object.resourceVersion());
  }

  /** What a manifest's metadata names. */
  public static Target of(String cluster, JsonNode manifest) {
    Kind kind =
        Kind.of(manifest.path("apiVersion").asString(""), manifest.path("kind").asString(""));
    JsonNode metadata = manifest.path("metadata");
    String name = metadata.path("name").asString("");
    checkArgument(!name.isEmpty(), "This %s has no metadata.name", kind.name());
    return new Target(
        kind,
        new Key(cluster, metadata.path("namespace").asString(""), name),
        metadata.path("uid").asString(""),
        metadata.path("resourceVersion").asString(""));
  }

  @Override
  public String toString() {
    return kind.name() + " " + key;
  }
}
