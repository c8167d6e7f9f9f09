package dev.lull.controllers.fleet.store;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import dev.lull.ApplyOption;
import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.PlacementSpec;
import dev.lull.controllers.fleet.model.Member;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One placement's record. Reads come from the hub's cache, and each version of a Secret is unpacked
 * once. Not for several threads, but for {@link #recordVersion}.
 */
public final class Store {
  private static final String DECIDED_FOR = FleetApi.GROUP + "/decided-for";

  private final Cluster hub;
  private final Cache<RawObject> secrets;
  private final String namespace;
  private final Key placement;
  private final ChunkStore chunks;
  private final Key recordKey;

  private PlacementRecord record = PlacementRecord.EMPTY;
  private String recordVersion = "";
  private String recordUid = "";
  private String decidedFor = "";
  private String readFor = "";

  /**
   * Reads nothing yet.
   *
   * @param secrets the cache of {@link StateSecrets#source}
   */
  public Store(Cluster hub, Cache<RawObject> secrets, String namespace, Key placement) {
    this.hub = hub;
    this.secrets = secrets;
    this.namespace = namespace;
    this.placement = placement;
    this.chunks = new ChunkStore(hub, secrets, namespace, placement);
    this.recordKey = Key.of(namespace, StateSecrets.recordName(placement));
  }

  /**
   * The record, if there is one.
   *
   * @param spec and {@code members} complete a record of an older format
   */
  public Optional<PlacementRecord> read(PlacementSpec spec, Map<String, Member> members)
      throws DamagedStateException {
    Optional<RawObject> secret = secrets.get(recordKey);
    if (secret.isEmpty()) {
      recordVersion = "";
      return Optional.empty();
    }
    if (!secret.get().resourceVersion().equals(recordVersion)) {
      record = unpackRecord(secret.get(), old -> old.migrate(spec, members, chunks));
      recordVersion = secret.get().resourceVersion();
      recordUid = secret.get().uid();
      ObjectNode tree = secret.get().tree();
      chunks.recordHas(tree.path("data").path(ChunkStore.MARK_KEY).asString(""));
      readFor = tree.at("/metadata/annotations").path(DECIDED_FOR).asString("");
    }
    return Optional.of(record);
  }

  private static PlacementRecord unpackRecord(
      RawObject secret, Function<Format1Record, PlacementRecord> migration)
      throws DamagedStateException {
    JsonNode data = secret.tree().path("data");
    return SecretPayload.unpack(
        secret.name(),
        part -> Optional.of(data).filter(any -> part == 0),
        json ->
            SecretPayload.format(data) == 1
                ? Optional.ofNullable(Json.MAPPER.readValue(json, Format1Record.class))
                    .map(migration)
                    .orElse(null)
                : Json.MAPPER.readValue(json, PlacementRecord.class));
  }

  /** Says which version of the placement the records that are written from now on follow from. */
  public void follows(RawObject current) {
    decidedFor = current.uid() + "/" + current.generation();
  }

  /**
   * Whether the record that was last read follows from a later spec, which a cache has yet to show.
   */
  public boolean isAheadOf(RawObject cached) {
    return generationOf(cached) > cached.generation();
  }

  /** Whether the record that was last read follows from this very spec. */
  public boolean isFor(RawObject cached) {
    return generationOf(cached) == cached.generation();
  }

  /** Whether the record says that it follows from an earlier placement of this name. */
  public boolean isForAnother(Placement current) {
    return !recordVersion.isEmpty()
        && !readFor.isEmpty()
        && !readFor.startsWith(current.metadata().uid() + "/");
  }

  /** That, or the record is of format 1, which does not say, and is ahead of any status. */
  public boolean isRestoredFor(Placement current) {
    return isForAnother(current)
        || (!recordVersion.isEmpty() && readFor.isEmpty() && current.status().revision() == 0);
  }

  private long generationOf(RawObject cached) {
    String prefix = cached.uid() + "/";
    return !recordVersion.isEmpty() && readFor.startsWith(prefix)
        ? requireNonNullElse(Longs.tryParse(readFor.substring(prefix.length())), 0L)
        : 0;
  }

  /** Lets later reads give this in place of the stored record, until that changes. */
  public void keep(PlacementRecord unstored) {
    record = unstored;
  }

  /**
   * Replaces the record that was last {@link #read}, and fails if another has been stored since.
   */
  public void write(PlacementRecord next) {
    List<ObjectNode> parts =
        SecretPayload.pack(Json.MAPPER.writeValueAsBytes(next), SecretPayload.FORMAT);
    checkState(parts.size() == 1, "The record of %s does not fit a Secret", placement);
    String key = chunks.keyForWriting();
    ObjectNode data = parts.get(0).put(ChunkStore.MARK_KEY, key);
    ObjectNode secret = StateSecrets.manifest(namespace, recordKey.name(), data, placement);
    if (!decidedFor.isEmpty()) {
      secret.withObject("/metadata/annotations").put(DECIDED_FOR, decidedFor);
    }
    ObjectNode written;
    if (recordVersion.isEmpty()) {
      written = hub.apply(secret, ApplyOption.CREATE_ONLY);
    } else {
      secret.withObject("/metadata").put("uid", recordUid).put("resourceVersion", recordVersion);
      written = hub.apply(secret);
    }
    record = next;
    readFor = decidedFor;
    chunks.recordHas(key);
    recordVersion = written.at("/metadata/resourceVersion").asString();
    recordUid = written.at("/metadata/uid").asString();
  }

  /**
   * The secret under which marks digest a Secret's values. It is kept beside the record, and is
   * empty until one has been written.
   */
  public String markKey() {
    return chunks.markKey();
  }

  /** Whether the stored record has no such key, and its placement needs one. */
  public boolean lacksMarkKey() {
    return markKey().isEmpty()
        && !recordVersion.isEmpty()
        && (chunks.hasUnstoredKey() || record.footprint().kinds().contains(StateSecrets.SECRET));
  }

  /** A test, for any thread, of whether the record last read or written is still the stored one. */
  public BooleanSupplier recordVersion() {
    String version = recordVersion;
    return () ->
        secrets.freshness().isCurrent()
            && secrets.get(recordKey).map(RawObject::resourceVersion).orElse("").equals(version);
  }

  /** What its revisions hold. */
  public ChunkStore chunks() {
    return chunks;
  }

  /**
   * Deletes the chunks that the stored record does not name.
   *
   * @param inUse the digests of the contents that are worth keeping in memory
   */
  public void prune(Set<String> inUse) {
    chunks.prune(recordVersion.isEmpty() ? List.of() : record.revisions(), inUse);
  }

  /** When the youngest of its Secrets was created, if it has any. */
  public Optional<Instant> lastCreated() {
    return chunks.allSecrets().stream()
        .map(secret -> Instant.parse(secret.tree().at("/metadata/creationTimestamp").asString()))
        .max(Comparator.naturalOrder());
  }

  /** Deletes the record and every chunk. */
  public void purge() {
    chunks.allSecrets().forEach(hub::delete);
  }

  /**
   * Whether another placement needs this Namespace or CRD on a member. One whose record cannot be
   * read might. Any thread may ask.
   */
  public boolean othersDependOn(String member, ObjectNode object) {
    for (RawObject secret : secrets.byIndex(StateSecrets.BY_PLACEMENT, StateSecrets.RECORDS)) {
      try {
        if (!secret.name().equals(recordKey.name())) {
          PlacementRecord other = unpackRecord(secret, Format1Record::whereabouts);
          if (other.members().containsKey(member) && other.footprint().dependsOn(object)) {
            return true;
          }
        }
      } catch (DamagedStateException e) {
        return true;
      }
    }
    return false;
  }
}
