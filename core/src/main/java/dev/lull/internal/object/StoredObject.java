package dev.lull.internal.object;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import dev.lull.internal.codec.Models;
import dev.lull.internal.json.Slice;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.OwnerReference;
import dev.lull.model.RawObject;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The one implementation of {@link RawObject}. A cache holds many, so what Kubernetes spells as
 * text but means as a number is kept as a number.
 */
public final class StoredObject implements RawObject {
  /** About how many bytes the objects take that hold a cached one: this, its name, map entries. */
  public static final int OVERHEAD = 240;

  /** What all objects of one informer have in common. */
  record Origin(String cluster, Kind kind, boolean whole) {}

  /** For a server whose UIDs or resource versions would not be spelled the same from numbers. */
  private record Spelling(String uid, String resourceVersion) {}

  private static final UUID NO_UUID = new UUID(0, 0);
  private static final Kind SECRET = Kind.of("v1", "Secret");

  private final Origin origin;
  private final Traits traits;
  private final String name;
  private final long uidHigh;
  private final long uidLow;
  private final long version;
  private final @Nullable Spelling spelling;
  private final long generation;
  private final Map<String, AppliedFields> applied;
  private final Packed json;
  private final int weight;

  StoredObject(
      Origin origin,
      Traits traits,
      String name,
      String uid,
      String resourceVersion,
      long generation,
      Map<String, AppliedFields> applied,
      Packed json) {
    this.origin = origin;
    this.traits = traits.shared();
    // Connected clusters often hold copies of the same objects.
    this.name = origin.cluster().isEmpty() ? name : name.intern();
    this.version = versionOf(resourceVersion);
    UUID numbers = uuidOf(uid);
    boolean usual =
        numbers.toString().equals(uid) && Long.toString(version).equals(resourceVersion);
    this.uidHigh = numbers.getMostSignificantBits();
    this.uidLow = numbers.getLeastSignificantBits();
    this.spelling = usual ? null : new Spelling(uid, resourceVersion);
    this.generation = generation;
    this.applied = applied;
    this.json = json;

    int bytes = OVERHEAD + name.length() + json.size();
    bytes += usual ? 0 : uid.length() + resourceVersion.length();
    // Shared traits count for the object that brought them.
    @SuppressWarnings("ReferenceEquality")
    boolean brought = this.traits == traits;
    bytes += brought ? traits.weight() : 0;
    for (AppliedFields fields : applied.values()) {
      bytes += OVERHEAD + fields.digest().length();
    }
    // The appliers share one list.
    if (!applied.isEmpty()) {
      for (String fieldSet : applied.values().iterator().next().allFieldSets()) {
        bytes += fieldSet.length();
      }
    }
    this.weight = bytes;
  }

  private static UUID uuidOf(String uid) {
    try {
      return UUID.fromString(uid);
    } catch (IllegalArgumentException keptAsText) {
      return NO_UUID;
    }
  }

  /** A resource version as a number, for ordering; 0 from a server whose versions are none. */
  public static long versionOf(String resourceVersion) {
    return requireNonNullElse(Longs.tryParse(resourceVersion), 0L);
  }

  /** This object's {@link #versionOf version}. */
  public long version() {
    return version;
  }

  /** About how many bytes of heap it takes in a cache. */
  public int weight() {
    return weight;
  }

  /** Whether no field was left out, {@code managedFields} aside. */
  public boolean isWhole() {
    return origin.whole();
  }

  /** What a field manager last applied through Lull, if it still owns anything. */
  public Optional<AppliedFields> appliedBy(String manager) {
    return Optional.ofNullable(applied.get(manager));
  }

  /** The field managers that have applied it through Lull. */
  public Set<String> appliers() {
    return applied.keySet();
  }

  /** Its {@code metadata}, for which the rest need not be decoded. */
  public JsonNode metadata() {
    return requireNonNull(Slice.of(json.unpack()).fields().get("metadata")).tree();
  }

  /** Whether another object from the same parser says exactly the same. */
  public boolean sameAs(StoredObject other) {
    return version == other.version
        && applied.equals(other.applied)
        && Arrays.equals(json.unpack(), other.json.unpack());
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
    return spelling == null ? new UUID(uidHigh, uidLow).toString() : spelling.uid();
  }

  @Override
  public String resourceVersion() {
    return spelling == null ? Long.toString(version) : spelling.resourceVersion();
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
    if (type == RawObject.class) {
      return type.cast(this);
    }
    // A Secret is never shared, so that its values do not stay in the heap after its cache.
    if (!type.isRecord() || kind().equals(SECRET)) {
      return decode(type);
    }
    T value = SharedValues.INSTANCE.find(this, type);
    if (value == null) {
      value = decode(type);
      SharedValues.INSTANCE.offer(this, value);
    }
    return value;
  }

  private <T> T decode(Class<T> type) {
    T decoded = Models.decode(this, json.unpack(), type);
    if (!isWhole()) {
      PartialObjects.remember(decoded);
    }
    return decoded;
  }

  /** Names the object and shows nothing of it, since it may be a Secret. */
  @Override
  public String toString() {
    return kind().name() + " " + key();
  }
}
