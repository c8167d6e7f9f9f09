package dev.lull.internal.object;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import dev.lull.internal.codec.Models;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.OwnerReference;
import dev.lull.model.RawObject;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** The one implementation of {@link RawObject}. */
public final class StoredObject implements RawObject {
  /** What all objects of one informer have in common. */
  record Origin(String cluster, Kind kind, String jsonPrefix) {}

  /** What siblings tend to have in common, kept once for them all. */
  record Traits(
      String namespace,
      Map<String, String> labels,
      List<OwnerReference> owners,
      boolean terminating) {}

  private final Origin origin;
  private final Traits traits;
  private final String name;
  private final String uid;
  private final String resourceVersion;
  private final long generation;
  private final Map<String, AppliedFields> applied;
  private final byte[] jsonAfterPrefix;

  StoredObject(
      Origin origin,
      Traits traits,
      String name,
      String uid,
      String resourceVersion,
      long generation,
      Map<String, AppliedFields> applied,
      byte[] jsonAfterPrefix) {
    this.origin = origin;
    this.traits = traits;
    this.name = name;
    this.uid = uid;
    this.resourceVersion = resourceVersion;
    this.generation = generation;
    this.applied = applied;
    this.jsonAfterPrefix = jsonAfterPrefix;
  }

  /** A resource version as a number, for ordering; 0 from a server whose versions are none. */
  public static long versionOf(String resourceVersion) {
    return requireNonNullElse(Longs.tryParse(resourceVersion), 0L);
  }

  /** This object's {@link #versionOf version}. */
  public long version() {
    return versionOf(resourceVersion);
  }

  /** What a field manager last applied through Lull, if it still owns anything. */
  public Optional<AppliedFields> appliedBy(String manager) {
    return Optional.ofNullable(applied.get(manager));
  }

  /** Whether another object from the same parser says exactly the same. */
  public boolean sameAs(StoredObject other) {
    return Arrays.equals(jsonAfterPrefix, other.jsonAfterPrefix) && applied.equals(other.applied);
  }

  @Override
  public Kind kind() {
    return origin.kind();
  }

  @Override
  public Key key() {
    return new Key(origin.cluster(), traits.namespace(), name);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String namespace() {
    return traits.namespace();
  }

  @Override
  public String uid() {
    return uid;
  }

  @Override
  public String resourceVersion() {
    return resourceVersion;
  }

  @Override
  public long generation() {
    return generation;
  }

  @Override
  public Map<String, String> labels() {
    return traits.labels();
  }

  @Override
  public List<OwnerReference> owners() {
    return traits.owners();
  }

  @Override
  public boolean terminating() {
    return traits.terminating();
  }

  @Override
  public ObjectNode tree() {
    return as(ObjectNode.class);
  }

  @Override
  public <T> T as(Class<T> type) {
    return type == RawObject.class ? type.cast(this) : Models.decode(this, json(), type);
  }

  /** Names the object and shows nothing of it, since it may be a Secret. */
  @Override
  public String toString() {
    return kind().name() + " " + key();
  }

  private byte[] json() {
    byte[] prefix = origin.jsonPrefix().getBytes(UTF_8);
    byte[] json = Arrays.copyOf(prefix, prefix.length + jsonAfterPrefix.length);
    System.arraycopy(jsonAfterPrefix, 0, json, prefix.length, jsonAfterPrefix.length);
    return json;
  }
}
