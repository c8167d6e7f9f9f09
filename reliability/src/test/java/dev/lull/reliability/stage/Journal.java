package dev.lull.reliability.stage;

import static dev.lull.reliability.oracle.World.HUB;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import dev.lull.reliability.oracle.Address;
import dev.lull.reliability.oracle.Change;
import dev.lull.reliability.oracle.History;
import dev.lull.reliability.oracle.World;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Every change on every cluster, read from the hub's etcd and from the one that the members share.
 * It shows what an audit log cannot: the objects that go with their CRD, and the write that a
 * killed API server had no time to log.
 *
 * <p>It needs no clock. A member's change is entered only once the hub's earlier ones are. So a
 * hub's change may come early but never late, and its {@link Change#horizon} says how early.
 */
public final class Journal {
  private static final JsonMapper JSON = new JsonMapper();

  /** What the clusters make by themselves, and no trial looks at. */
  private static final Set<String> NOISE = Set.of("APIService", "Event");

  private final Feed hub;
  private final Feed members;
  private final World world = new World();
  private final List<Change> changes = new ArrayList<>();
  private final Map<String, JsonNode> bundles = new HashMap<>();
  private JsonNode nextBundle = JSON.createArrayNode();
  private long horizon;

  Journal(Etcd ofHub, Etcd ofMembers) {
    hub = new Feed(ofHub);
    members = new Feed(ofMembers);
    hub.follow(this::onHub);
    members.follow(this::onMembers);
  }

  /** The object as it was last seen. */
  public synchronized Optional<ObjectNode> find(Address address) {
    return world.find(address);
  }

  /** These objects as they were last seen. */
  public synchronized World now(Predicate<Address> scope) {
    return world.only(scope);
  }

  /**
   * Begins a history of these objects, without the generated ones. Each call of the result gives it
   * up to the present.
   */
  public Supplier<History> record(Predicate<Address> scope) {
    catchUp();
    synchronized (this) {
      World start = now(scope.and(address -> !address.isGenerated()));
      int first = changes.size();
      return () -> {
        catchUp();
        List<Change> since =
            Stage.patiently("the journal reaches its horizon")
                .until(() -> since(first), Optional::isPresent)
                .orElseThrow();
        return new History(start, since.stream().filter(it -> scope.test(it.address())).toList());
      };
    }
  }

  private synchronized Optional<List<Change>> since(int first) {
    return members.read < horizon
        ? Optional.empty()
        : Optional.of(List.copyOf(changes.subList(first, changes.size())));
  }

  /** Waits until it has every change so far. */
  public void catchUp() {
    hub.catchUp();
    members.catchUp();
  }

  /**
   * Says what the next new bundle is made of, so that the oracle need not trust what was stored. A
   * placement with that bundle then has these objects under {@link World#MANIFESTS}.
   */
  public void expectBundle(List<ObjectNode> manifests) {
    catchUp();
    synchronized (this) {
      nextBundle = JSON.createArrayNode().addAll(manifests);
    }
  }

  /** Restores the hub's etcd, which nothing may write to, and enters the difference as changes. */
  void restoreHub() {
    synchronized (hub) {
      hub.catchUp();
      hub.etcd.restore();
      long revision = hub.etcd.revision();
      World restored = new World();
      for (JsonNode entry : hub.etcd.everything()) {
        parse(entry, revision, false).ifPresent(restored::apply);
      }
      rewind(restored, revision);
      hub.read = revision;
      hub.follow(this::onHub);
    }
  }

  private synchronized void rewind(World restored, long revision) {
    add(Change.restore(revision, false));
    now(address -> address.cluster().equals(HUB) && restored.find(address).isEmpty())
        .objects()
        .forEach(
            (address, lost) -> {
              if (!address.isRestore()) {
                add(new Change(revision, HUB, lost, true));
              }
            });
    restored
        .objects()
        .forEach(
            (address, object) -> {
              if (!world.find(address).equals(Optional.of(object))) {
                add(new Change(revision, HUB, object, false));
              }
            });
    add(Change.restore(revision, true));
  }

  private void onHub(Change change) {
    add(change.address().isPlacement() ? change.withHorizon(members.etcd.revision()) : change);
  }

  private void onMembers(Change change) {
    if (isHistory(change)) {
      hub.catchUp();
    }
    add(change);
  }

  private synchronized void add(Change change) {
    if (isHistory(change)) {
      changes.add(change);
    }
    horizon = Math.max(horizon, change.horizon());
    world.apply(change);
  }

  private synchronized boolean isHistory(Change change) {
    String holder = "/spec/holderIdentity";
    boolean renewal =
        change.address().kind().equals("Lease")
            && world
                .find(change.address())
                .filter(before -> before.at(holder).equals(change.object().at(holder)))
                .isPresent();
    return !renewal && !change.address().isGenerated();
  }

  private synchronized Optional<Change> parse(JsonNode entry, long revision, boolean removed) {
    JsonNode value = entry.path("value");
    if (!value.isString() || value.binaryValue()[0] != '{') {
      return Optional.empty();
    }
    String key = new String(entry.path("key").binaryValue(), UTF_8);
    ObjectNode object = (ObjectNode) JSON.readTree(value.binaryValue());
    object.withObjectProperty("metadata").remove("managedFields");
    JsonNode bundle = object.at("/spec/bundle/id");
    if (bundle.isString()) {
      object.set(World.MANIFESTS, bundles.computeIfAbsent(bundle.asString(), id -> nextBundle));
    }
    return Optional.of(
            new Change(revision, Splitter.on('/').splitToList(key).get(1), object, removed))
        .filter(change -> !NOISE.contains(change.address().kind()));
  }

  /** The watch of one etcd. Its monitor is held while that etcd is being restored. */
  private final class Feed {
    final Etcd etcd;

    /** The revision of the last change that has been entered. A new etcd is at 1. */
    volatile long read = 1;

    Feed(Etcd etcd) {
      this.etcd = etcd;
    }

    void follow(Consumer<Change> next) {
      Stream<JsonNode> batches = etcd.watchAfter(read);
      Thread reader = new Thread(() -> enter(batches, next), "journal");
      reader.setDaemon(true);
      reader.start();
    }

    private void enter(Stream<JsonNode> batches, Consumer<Change> next) {
      try {
        batches.forEach(events -> events.forEach(event -> enter(event, next)));
      } catch (UncheckedIOException etcdHasEnded) {
        // It ends at a restore and with the JVM. Were it otherwise, the next catch-up would fail.
      }
    }

    private void enter(JsonNode event, Consumer<Change> next) {
      long revision = Etcd.number(event.at("/kv/mod_revision"));
      boolean removed = event.path("type").asString("").equals("DELETE");
      parse(event.path(removed ? "prev_kv" : "kv"), revision, removed).ifPresent(next);
      read = revision;
    }

    synchronized void catchUp() {
      long present = etcd.revision();
      if (read < present) {
        Stage.patiently("the journal catches up")
            .pollInterval(Duration.ofMillis(2))
            .until(() -> read >= present);
      }
    }
  }
}
