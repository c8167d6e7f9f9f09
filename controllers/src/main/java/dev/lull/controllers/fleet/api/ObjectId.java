package dev.lull.controllers.fleet.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.lull.model.Kind;
import java.util.Comparator;
import tools.jackson.databind.JsonNode;

/**
 * Names an object, on the hub or on a member.
 *
 * @param namespace empty for a cluster-scoped object
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record ObjectId(String group, String version, String kind, String namespace, String name)
    implements Comparable<ObjectId> {
  private static final Comparator<ObjectId> ORDER =
      Comparator.comparing(ObjectId::group)
          .thenComparing(ObjectId::kind)
          .thenComparing(ObjectId::namespace)
          .thenComparing(ObjectId::name)
          .thenComparing(ObjectId::version);

  public ObjectId {
    group = Defaults.text(group);
    namespace = Defaults.text(namespace);
  }

  /** An object of a kind. */
  public static ObjectId of(Kind kind, String namespace, String name) {
    return new ObjectId(kind.group(), kind.version(), kind.name(), namespace, name);
  }

  /** The object that a manifest describes. */
  public static ObjectId of(JsonNode object) {
    JsonNode metadata = object.path("metadata");
    return of(
        Kind.of(object.path("apiVersion").asString(""), object.path("kind").asString("")),
        metadata.path("namespace").asString(""),
        metadata.path("name").asString(""));
  }

  /** Its kind, with group and version. */
  public Kind type() {
    return new Kind(group, version, kind);
  }

  @Override
  public int compareTo(ObjectId other) {
    return ORDER.compare(this, other);
  }

  @Override
  public String toString() {
    return kind + " " + (namespace.isEmpty() ? name : namespace + "/" + name);
  }
}
