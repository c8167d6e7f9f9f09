package dev.lull.controllers.fleet.store;

import com.google.common.base.Strings;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.model.Chunk;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.Contents;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Revision;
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
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/**
 * The chunks that hold one placement's revisions. Reads come from the hub's cache, and each version
 * of a Secret is unpacked once. Not for several threads.
 */
public final class ChunkStore implements Contents {
  static final String MARK_KEY = "markKey";
  private static final int CHUNK_FORMAT = 1;

  private final Cluster hub;
  private final Cache<RawObject> secrets;
  private final String namespace;
  private final Key placement;
  private final String id;

  /** That of the stored record; empty if it has none. */
  private String markKey = "";

  /**
   * Names the chunks that are written while no stored record has a key. The next record gets it.
   * Those chunks hold it too, so that an agent that stops in between need not write them again.
   */
  private String unstoredKey = "";

  /** The chunks that are stored under their digests, and are known to hold no Secret. */
  private final Set<String> harmless = new HashSet<>(2);

  private final Map<String, Content> contents = new HashMap<>(2);

  /** For each chunk that was found sound, the versions of its parts at that time. */
  private final Map<String, Set<String>> sound = new HashMap<>(2);

  ChunkStore(Cluster hub, Cache<RawObject> secrets, String namespace, Key placement) {
    this.hub = hub;
    this.secrets = secrets;
    this.namespace = namespace;
    this.placement = placement;
    this.id = StateSecrets.placementId(placement);
  }

  void recordHas(String key) {
    markKey = key;
  }

  String markKey() {
    return markKey;
  }

  boolean hasUnstoredKey() {
    return !unstoredKey.isEmpty();
  }

  String keyForWriting() {
    if (markKey.isEmpty() && unstoredKey.isEmpty()) {
      unstoredKey =
          allSecrets().stream()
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
    sound.put(chunk.digest(), Set.copyOf(versions));
  }

  /** Says what a revision with this digest holds, should its Secrets fail to. */
  public void remember(Content content) {
    contents.putIfAbsent(content.digest(), content);
  }

  /** What a revision holds; empty if it cannot be read. */
  @Override
  public Optional<Content> of(Revision revision) {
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
        throw new DamagedStateException(
            StateSecrets.recordName(placement), "names a revision of over 256 MiB");
      }
    }
    Content content;
    try {
      content = new Content(items).shared();
    } catch (JacksonException | IllegalArgumentException e) {
      // The cause is left out, since its message may quote a placed Secret.
      throw new DamagedStateException(
          StateSecrets.recordName(placement), "names a revision that is damaged");
    }
    if (!content.digest().equals(revision.digest())) {
      throw new DamagedStateException(
          StateSecrets.recordName(placement), "names the wrong chunks for a revision");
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
    sound.put(digest, Set.copyOf(versions.getOrDefault(chunkName, Set.of())));
    return chunk;
  }

  private Map<String, Set<String>> partVersions() {
    Map<String, Set<String>> versions = new HashMap<>();
    for (RawObject secret : allSecrets()) {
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
   * Deletes the chunks that these revisions do not name, and renames those whose name would let
   * someone test a guess of a Secret in them.
   */
  void prune(List<Revision> stored, Set<String> inUse) {
    Set<String> named = chunksOf(stored);
    retain(inUse, named);
    Map<String, Set<String>> versions = partVersions();
    Set<String> kept = new HashSet<>();
    for (String digest : named) {
      kept.add(StateSecrets.chunkName(key(), digest));
      if (versions.containsKey(digest) && !moveToKeyedName(digest, versions.get(digest))) {
        kept.add(digest);
      }
    }
    for (RawObject secret : allSecrets()) {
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
    retain(intact.stream().map(Revision::digest).collect(Collectors.toSet()), chunksOf(intact));
  }

  private static Set<String> chunksOf(List<Revision> revisions) {
    return revisions.stream().flatMap(it -> it.chunks().stream()).collect(Collectors.toSet());
  }

  private void retain(Set<String> contentDigests, Set<String> chunkDigests) {
    contents.keySet().retainAll(contentDigests);
    sound.keySet().retainAll(chunkDigests);
    harmless.retainAll(chunkDigests);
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

  /** The placement's chunks, and its record. */
  List<RawObject> allSecrets() {
    return secrets.byIndex(StateSecrets.BY_PLACEMENT, id);
  }
}
