package dev.lull.controllers.fleet.store;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.ApplyOption;
import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.api.PlacementSpec;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.model.Chunk;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.Member;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Revision;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One placement's Secrets. Reads come from the hub's cache, and each version of a Secret is
 * unpacked once. Not for several threads, but for {@link #recordVersion}.
 */
public final class Store {
  private static final int CHUNK_FORMAT = 1;
  private static final String MARK_KEY = "markKey";
  private static final String DECIDED_FOR = FleetApi.GROUP + "/decided-for";

  private final Cluster hub;
  private final Cache<RawObject> secrets;
  private final String namespace;
  private final Key placement;
  private final String id;
  private final Key recordKey;

  private PlacementRecord record = PlacementRecord.EMPTY;
  private String recordVersion = "";
  private String recordUid = "";
  private String markKey = "";
  private String decidedFor = "";
  private String readFor = "";

  /**
   * Names the chunks that are written while no stored record has a key. The next record gets it.
   * Those chunks hold it too, so that an agent that stops in between need not write them again.
   */
  private String unstoredKey = "";

  /** The chunks that are stored under their digests, and are known to hold no Secret. */
  private final Set<String> harmless = new HashSet<>();

  private final Map<String, Content> contents = new HashMap<>();

  /** For each chunk that was found sound, the versions of its parts at that time. */
  private final Map<String, Set<String>> sound = new HashMap<>();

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
    this.id = StateSecrets.placementId(placement);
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
      record = unpackRecord(secret.get(), old -> old.migrate(spec, members, this::find));
      recordVersion = secret.get().resourceVersion();
      recordUid = secret.get().uid();
      ObjectNode tree = secret.get().tree();
      markKey = tree.path("data").path(MARK_KEY).asString("");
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
    String key = keyForWriting();
    ObjectNode data = parts.get(0).put(MARK_KEY, key);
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
    markKey = key;
    recordVersion = written.at("/metadata/resourceVersion").asString();
    recordUid = written.at("/metadata/uid").asString();
  }

  /**
   * The secret under which marks digest a Secret's values. It is kept beside the record, and is
   * empty until one has been written.
   */
  public String markKey() {
    return markKey;
  }

  /** Whether the stored record has no such key, and its placement needs one. */
  public boolean lacksMarkKey() {
    return markKey.isEmpty()
        && !recordVersion.isEmpty()
        && (!unstoredKey.isEmpty() || record.footprint().kinds().contains(StateSecrets.SECRET));
  }

  private String keyForWriting() {
    if (markKey.isEmpty() && unstoredKey.isEmpty()) {
      unstoredKey =
          own().stream()
              .map(secret -> secret.tree().path("data").path(MARK_KEY).asString(""))
              .filter(found -> !found.isEmpty())
              .min(Comparator.naturalOrder())
              .orElseGet(() -> SecretPayload.encode(StateSecrets.random()));
    }
    return key();
  }

  private String key() {
    return markKey.isEmpty() ? unstoredKey : markKey;
  }

  /** What a chunk goes by in the names of its Secrets. Format 1 used its digest. */
  private String storedName(String digest, Map<String, Set<String>> versions) {
    String keyed = StateSecrets.chunkName(key(), digest);
    return versions.containsKey(digest) && !versions.containsKey(keyed) ? digest : keyed;
  }

  /** A test, for any thread, of whether the record last read or written is still the stored one. */
  public BooleanSupplier recordVersion() {
    String version = recordVersion;
    return () ->
        secrets.freshness().isCurrent()
            && secrets.get(recordKey).map(RawObject::resourceVersion).orElse("").equals(version);
  }

  /** Stores the chunks that are not stored yet. They count once a record names the revision. */
  public void save(Content content) {
    Map<String, Set<String>> versions = partVersions();
    for (Chunk chunk : content.chunks()) {
      if (damage(chunk.digest(), versions).isPresent()) {
        writeChunk(chunk);
      }
    }
    contents.put(content.digest(), content);
  }

  private void writeChunk(Chunk chunk) {
    List<ObjectNode> parts = SecretPayload.pack(chunk.lines(), CHUNK_FORMAT);
    String chunkName = StateSecrets.chunkName(keyForWriting(), chunk.digest());
    if (markKey.isEmpty()) {
      parts.get(0).put(MARK_KEY, unstoredKey);
    }
    Set<String> versions = new HashSet<>();
    for (int part = 0; part < parts.size(); part++) {
      String name = StateSecrets.partName(placement, chunkName, part);
      ObjectNode written =
          hub.apply(StateSecrets.manifest(namespace, name, parts.get(part), placement));
      versions.add(written.at("/metadata/resourceVersion").asString());
    }
    sound.put(chunk.digest(), versions);
  }

  /** Says what a revision with this digest holds, should its Secrets fail to. */
  public void remember(Content content) {
    contents.putIfAbsent(content.digest(), content);
  }

  /** What a revision holds; empty if it cannot be read. */
  public Optional<Content> find(Revision revision) {
    try {
      return Optional.of(load(revision));
    } catch (DamagedStateException e) {
      return Optional.empty();
    }
  }

  /** What a revision holds. */
  @CanIgnoreReturnValue
  public Content load(Revision revision) throws DamagedStateException {
    Content known = contents.get(revision.digest());
    if (known != null) {
      return known;
    }
    List<Item> items = new ArrayList<>();
    long bytes = 0;
    Map<String, Set<String>> versions = partVersions();
    for (String digest : revision.chunks()) {
      List<Item> more = readChunk(digest, versions).items();
      items.addAll(more);
      bytes += more.stream().mapToLong(Item::size).sum();
      if (bytes > FleetSettings.Limits.MOST_BYTES) {
        throw new DamagedStateException(recordKey.name(), "names a revision of over 256 MiB");
      }
    }
    Content content;
    try {
      content = new Content(items);
    } catch (JacksonException | IllegalArgumentException e) {
      // The cause is left out, since its message may quote a placed Secret.
      throw new DamagedStateException(recordKey.name(), "names a revision that is damaged");
    }
    if (!content.digest().equals(revision.digest())) {
      throw new DamagedStateException(recordKey.name(), "names the wrong chunks for a revision");
    }
    contents.put(content.digest(), content);
    return content;
  }

  /** Why a revision cannot be read, if it cannot. */
  public Optional<String> damage(Revision revision) {
    try {
      load(revision);
      return Optional.empty();
    } catch (DamagedStateException e) {
      return Optional.of(Strings.nullToEmpty(e.getMessage()));
    }
  }

  /** Stores a revision again if it is damaged and its content is known, and returns the damage. */
  public Optional<String> repair(Revision revision) {
    Content content = contents.get(revision.digest());
    if (content == null) {
      return Optional.empty();
    }
    Map<String, Set<String>> versions = partVersions();
    Optional<String> damage =
        revision.chunks().stream().flatMap(chunk -> damage(chunk, versions).stream()).findFirst();
    damage.ifPresent(cause -> save(content));
    return damage;
  }

  private Optional<String> damage(String chunk, Map<String, Set<String>> versions) {
    try {
      Set<String> stored = versions.get(storedName(chunk, versions));
      if (stored == null || !stored.equals(sound.get(chunk))) {
        readChunk(chunk, versions);
      }
      return Optional.empty();
    } catch (DamagedStateException e) {
      return Optional.of(Strings.nullToEmpty(e.getMessage()));
    }
  }

  @CanIgnoreReturnValue
  private Chunk readChunk(String digest, Map<String, Set<String>> versions)
      throws DamagedStateException {
    String chunkName = storedName(digest, versions);
    String name = StateSecrets.partName(placement, chunkName, 0);
    Chunk chunk =
        SecretPayload.unpack(
            name,
            part ->
                secrets
                    .get(Key.of(namespace, StateSecrets.partName(placement, chunkName, part)))
                    .map(secret -> secret.tree().path("data")),
            Chunk::parse);
    if (!chunk.digest().equals(digest)) {
      throw new DamagedStateException(name, "does not match its digest");
    }
    sound.put(digest, versions.getOrDefault(chunkName, Set.of()));
    return chunk;
  }

  private Map<String, Set<String>> partVersions() {
    Map<String, Set<String>> versions = new HashMap<>();
    for (RawObject secret : own()) {
      StateSecrets.chunkOf(secret)
          .ifPresent(
              chunk ->
                  versions
                      .computeIfAbsent(chunk, absent -> new HashSet<>())
                      .add(secret.resourceVersion()));
    }
    return versions;
  }

  /**
   * Deletes the chunks that the stored record does not name, and renames those whose name would let
   * someone test a guess of a Secret in them.
   *
   * @param inUse the digests of the contents that are worth keeping in memory
   */
  public void prune(Set<String> inUse) {
    contents.keySet().retainAll(inUse);
    Set<String> named = new HashSet<>();
    if (!recordVersion.isEmpty()) {
      record.revisions().forEach(revision -> named.addAll(revision.chunks()));
    }
    sound.keySet().retainAll(named);
    harmless.retainAll(named);
    Map<String, Set<String>> versions = partVersions();
    Set<String> kept = new HashSet<>();
    for (String digest : named) {
      kept.add(StateSecrets.chunkName(key(), digest));
      if (versions.containsKey(digest) && !moveToKeyedName(digest, versions.get(digest))) {
        kept.add(digest);
      }
    }
    for (RawObject secret : own()) {
      if (StateSecrets.chunkOf(secret).filter(chunk -> !kept.contains(chunk)).isPresent()) {
        hub.delete(secret);
      }
    }
  }

  /**
   * For a reader that writes nothing: lets go of the contents that are out of use, or whose Secrets
   * are damaged. It then reads what any other process would.
   */
  public void trim(PlacementRecord current) {
    Map<String, Set<String>> versions = partVersions();
    List<Revision> intact =
        current.inUse().stream()
            .filter(revision -> contents.containsKey(revision.digest()))
            .filter(
                revision ->
                    revision.chunks().stream().allMatch(chunk -> damage(chunk, versions).isEmpty()))
            .toList();
    contents.keySet().retainAll(intact.stream().map(Revision::digest).collect(Collectors.toSet()));
    sound
        .keySet()
        .retainAll(intact.stream().flatMap(it -> it.chunks().stream()).collect(Collectors.toSet()));
  }

  /** Returns whether the Secrets that are named by the digest are no longer needed. */
  private boolean moveToKeyedName(String digest, Set<String> versions) {
    if (markKey.isEmpty() || harmless.contains(digest)) {
      return false;
    }
    try {
      Chunk chunk = readChunk(digest, Map.of(digest, versions));
      // An override may set a value of a Secret.
      if (chunk.items().stream()
          .noneMatch(item -> item.isSecret() || item.id().group().equals(FleetApi.GROUP))) {
        harmless.add(digest);
        return false;
      }
      writeChunk(chunk);
      return true;
    } catch (DamagedStateException e) {
      // It stays for someone to restore, unless it has been stored again.
      return partVersions().containsKey(StateSecrets.chunkName(markKey, digest));
    }
  }

  /** Deletes the record and every chunk. */
  public void purge() {
    own().forEach(hub::delete);
  }

  private List<RawObject> own() {
    return secrets.byIndex(StateSecrets.BY_PLACEMENT, id);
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
