package dev.lull.controllers.fleet.remote;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.ApplyOption;
import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.controllers.fleet.api.PullNames;
import dev.lull.controllers.fleet.model.Chunk;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.store.DamagedStateException;
import dev.lull.controllers.fleet.store.SecretPayload;
import dev.lull.controllers.fleet.store.StateSecrets;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ObjectNode;

/**
 * The Secrets that hold one pulling member's work: on the hub, or the member's own copy. Their
 * names are fixed, so that a Role can list them. Not for several threads.
 */
public final class WorkSecrets {
  /** This much fits one Secret, however badly it compresses. */
  private static final long SMALL = 768 << 10;

  private static final long LARGEST_CHUNK = 8 << 20;
  private static final int CHUNKS = 24;
  private static final int FORMAT = 1;

  private final Cluster cluster;
  private final Cache<RawObject> secrets;
  private final String namespace;
  private final String member;

  private Optional<MemberWork> stored = Optional.empty();
  private WorkIndex index = WorkIndex.EMPTY;

  /** Those of the Secrets that {@link #stored} stands for, by number. */
  private Map<Integer, String> versions = Map.of();

  /** The work needs more Secrets than a member may read. Nothing has been written. */
  static final class TooLargeException extends RuntimeException {
    private TooLargeException() {
      super("The work does not fit " + PullNames.MOST_PARTS + " Secrets");
    }
  }

  /** The cache must have all Secrets of the namespace. */
  public WorkSecrets(Cluster cluster, Cache<RawObject> secrets, String namespace, String member) {
    this.cluster = cluster;
    this.secrets = secrets;
    this.namespace = namespace;
    this.member = member;
  }

  /**
   * What is stored; empty if that is nothing, or is damaged. It is one instance until it changes.
   */
  public Optional<MemberWork> read() {
    Map<Integer, RawObject> parts = parts();
    Map<Integer, String> now = Map.copyOf(Maps.transformValues(parts, RawObject::resourceVersion));
    if (!now.equals(versions)) {
      versions = now;
      stored = Optional.empty();
      index = WorkIndex.EMPTY;
      RawObject first = parts.get(0);
      if (first != null) {
        WorkReader reader = new WorkReader();
        try {
          stored = Optional.of(reader.read(first, part -> Optional.ofNullable(parts.get(part))));
          index = reader.index();
        } catch (DamagedStateException writtenAgain) {
          return stored;
        }
      }
    }
    return stored;
  }

  /**
   * Stores the work unless it is stored, and says whether it did. New chunks go where the stored
   * work has none, so a reader finds the old work whole until the first Secret names the new.
   *
   * @throws TooLargeException if it does not fit
   */
  @CanIgnoreReturnValue
  public boolean write(MemberWork work) {
    boolean changed = read().filter(work::equals).isEmpty();
    if (changed) {
      Map<Integer, String> written = new HashMap<>(versions);
      List<Item> items = work.items();
      long size = items.stream().mapToLong(Item::size).sum();
      WorkIndex next =
          size <= SMALL
              ? WorkIndex.EMPTY
              : writeChunks(Chunk.split(items, chunkSize(size)), written);
      List<Item> head = new ArrayList<>(List.of(next.item()));
      head.addAll(size <= SMALL ? items : List.of());
      put(0, SecretPayload.pack(new Chunk(head).lines(), FORMAT).get(0), written);
      stored = Optional.of(work);
      index = next;
      versions = written;
    }
    Set<Integer> used = Sets.union(index.parts(), Set.of(0));
    Maps.filterKeys(parts(), part -> !used.contains(part)).values().forEach(cluster::delete);
    versions = Map.copyOf(Maps.filterKeys(versions, used::contains));
    return changed;
  }

  /** A power of two, so that it seldom changes as the work grows. */
  private static long chunkSize(long total) {
    return Longs.constrainToRange(2 * Long.highestOneBit(total / CHUNKS), SMALL, LARGEST_CHUNK);
  }

  private WorkIndex writeChunks(List<Chunk> chunks, Map<Integer, String> written) {
    Map<String, WorkIndex.Entry> kept =
        new HashMap<>(Maps.uniqueIndex(index.chunks(), WorkIndex.Entry::digest));
    kept.keySet().retainAll(Set.copyOf(Lists.transform(chunks, Chunk::digest)));
    Set<Integer> taken = new WorkIndex(WorkIndex.VERSION, List.copyOf(kept.values())).parts();
    Set<Integer> before = index.parts();
    // Only work that fills over half of the Secrets has to overwrite chunks that it replaces.
    Iterator<Integer> free =
        IntStream.range(1, PullNames.MOST_PARTS)
            .boxed()
            .filter(part -> !taken.contains(part))
            .sorted(Comparator.comparing(before::contains))
            .iterator();
    Map<Integer, ObjectNode> writes = new TreeMap<>();
    List<WorkIndex.Entry> entries = new ArrayList<>();
    for (Chunk chunk : chunks) {
      WorkIndex.Entry entry = kept.get(chunk.digest());
      if (entry == null) {
        List<Integer> parts = new ArrayList<>();
        for (ObjectNode data : SecretPayload.pack(chunk.lines(), FORMAT)) {
          if (!free.hasNext()) {
            throw new TooLargeException();
          }
          parts.add(free.next());
          writes.put(Iterables.getLast(parts), data);
        }
        entry = new WorkIndex.Entry(chunk.digest(), parts);
      }
      entries.add(entry);
    }
    writes.forEach((part, data) -> put(part, data, written));
    return new WorkIndex(WorkIndex.VERSION, entries);
  }

  /** Fails if another process has written the Secret since it was read. */
  private void put(int part, ObjectNode data, Map<Integer, String> written) {
    ObjectNode secret = StateSecrets.manifest(namespace, PullNames.work(member, part), data);
    String version = written.get(part);
    if (version != null) {
      secret.withObject("/metadata").put("resourceVersion", version);
    }
    ObjectNode result =
        version == null ? cluster.apply(secret, ApplyOption.CREATE_ONLY) : cluster.apply(secret);
    written.put(part, result.at("/metadata/resourceVersion").asString());
  }

  /** Deletes them, the first one first, which stops the member. */
  public void delete() {
    parts().values().stream().filter(StateSecrets::isState).forEach(cluster::delete);
  }

  private Map<Integer, RawObject> parts() {
    Map<Integer, RawObject> parts = new TreeMap<>();
    for (int part = 0; part < PullNames.MOST_PARTS; part++) {
      int number = part;
      secrets
          .get(Key.of(namespace, PullNames.work(member, part)))
          .ifPresent(secret -> parts.put(number, secret));
    }
    return parts;
  }
}
