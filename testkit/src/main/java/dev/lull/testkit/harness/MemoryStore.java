package dev.lull.testkit.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.internal.json.Trees;
import dev.lull.model.ApiException;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.spi.Target;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import tools.jackson.databind.node.ObjectNode;

/**
 * A harness's objects, with the metadata that a server keeps. A target's UID and version, where it
 * has them, are preconditions.
 */
final class MemoryStore {
  /** The field manager of the test's own writes. */
  static final String TEST = "test";

  private static final List<String> SERVER_SET =
      List.of(
          "uid",
          "resourceVersion",
          "generation",
          "creationTimestamp",
          "deletionTimestamp",
          "managedFields");

  /** One object, in two parts: what writers set, and the metadata that only the server does. */
  private static final class Entry {
    final FieldOwners owners = new FieldOwners();
    final ObjectNode serverSet = Json.object();
    ObjectNode content = Json.object();

    ObjectNode object() {
      ObjectNode object = content.deepCopy();
      object
          .withObjectProperty("metadata")
          .setAll(serverSet)
          .set("managedFields", owners.managedFields());
      return object;
    }
  }

  private final InstantSource clock;
  private final Map<Kind, Map<Key, Entry>> entries = new HashMap<>();

  /** Starts above 1, which a create sends as the version that no object has. */
  private long version = 100;

  MemoryStore(InstantSource clock) {
    this.clock = clock;
  }

  synchronized List<Key> keys(Kind kind) {
    return List.copyOf(of(kind).keySet());
  }

  synchronized Optional<ObjectNode> find(Kind kind, Key key) {
    return Optional.ofNullable(of(kind).get(key)).map(Entry::object);
  }

  synchronized ObjectNode get(Target target) {
    return existing(target).object();
  }

  /** Stores a test's object. A new one keeps the UID, generation and times that it comes with. */
  synchronized void give(ObjectNode object) {
    Target given = Target.of("", object);
    Target target = new Target(given.kind(), given.key(), "", "");
    Entry entry = of(given.kind()).get(given.key());
    if (entry != null && !given.resourceVersion().isEmpty()) {
      update(target, entry, contentOf(object), TEST);
      return;
    }
    apply(target, object, TEST, /* force= */ true);
    if (entry == null) {
      existing(target)
          .serverSet
          .setAll(
              object
                  .withObjectProperty("metadata")
                  .deepCopy()
                  .retain("uid", "generation", "creationTimestamp", "deletionTimestamp"));
    }
  }

  @CanIgnoreReturnValue
  synchronized ObjectNode apply(Target target, ObjectNode intent, String manager, boolean force) {
    Entry entry = of(target.kind()).containsKey(target.key()) ? existing(target) : create(target);
    return store(
        target, entry, entry.owners.applied(entry.content, contentOf(intent), manager, force));
  }

  @CanIgnoreReturnValue
  synchronized ObjectNode patch(Target target, ObjectNode mergePatch, String manager) {
    Entry entry = existing(target);
    return update(
        target,
        entry,
        contentOf(Trees.patched(entry.content.deepCopy(), mergePatch).asObject()),
        manager);
  }

  @CanIgnoreReturnValue
  synchronized ObjectNode delete(Target target) {
    Entry entry = existing(target);
    if (!entry.serverSet.has("deletionTimestamp")) {
      entry.serverSet.put("deletionTimestamp", now());
      countGeneration(entry);
    }
    return store(target, entry, entry.content);
  }

  @CanIgnoreReturnValue
  private ObjectNode update(Target target, Entry entry, ObjectNode content, String manager) {
    entry.owners.updated(entry.content, content, manager);
    return store(target, entry, content);
  }

  private ObjectNode store(Target target, Entry entry, ObjectNode content) {
    if (!Trees.same(specOf(entry.content), specOf(content))
        || entry.serverSet.path("generation").asLong(1) == 0) {
      countGeneration(entry);
    }
    entry.content = content;
    entry.serverSet.put("resourceVersion", Long.toString(++version));
    if (entry.serverSet.has("deletionTimestamp") && content.at("/metadata/finalizers").isEmpty()) {
      of(target.kind()).remove(target.key());
    }
    return entry.object();
  }

  private Entry create(Target target) {
    if (!target.uid().isEmpty()) {
      throw conflict(target);
    }
    Entry entry = new Entry();
    entry.content.put("apiVersion", target.kind().apiVersion()).put("kind", target.kind().name());
    ObjectNode metadata = entry.content.putObject("metadata").put("name", target.key().name());
    if (!target.key().namespace().isEmpty()) {
      metadata.put("namespace", target.key().namespace());
    }
    entry.serverSet.put("uid", new UUID(0, version).toString()).put("creationTimestamp", now());
    // Of the core group's kinds, hardly any counts generations.
    if (!target.kind().group().isEmpty()) {
      entry.serverSet.put("generation", 0);
    }
    of(target.kind()).put(target.key(), entry);
    return entry;
  }

  private Entry existing(Target target) {
    Entry entry = of(target.kind()).get(target.key());
    if (entry == null) {
      throw new ApiException(404, "NotFound", target + " does not exist", List.of(), null);
    }
    if (!List.of("", entry.serverSet.path("uid").asString("")).contains(target.uid())
        || !List.of("", entry.serverSet.path("resourceVersion").asString(""))
            .contains(target.resourceVersion())) {
      throw conflict(target);
    }
    return entry;
  }

  private Map<Key, Entry> of(Kind kind) {
    return entries.computeIfAbsent(kind, first -> new LinkedHashMap<>());
  }

  private String now() {
    return clock.instant().truncatedTo(ChronoUnit.SECONDS).toString();
  }

  private static void countGeneration(Entry entry) {
    if (entry.serverSet.has("generation")) {
      entry.serverSet.put("generation", entry.serverSet.path("generation").asLong() + 1);
    }
  }

  private static ObjectNode specOf(ObjectNode content) {
    return content.deepCopy().without(List.of("metadata", "status"));
  }

  private static ObjectNode contentOf(ObjectNode object) {
    ObjectNode content = object.deepCopy();
    content.withObjectProperty("metadata").remove(SERVER_SET);
    if (Target.of("", object).kind().equals(Kind.of("v1", "Secret"))
        && content.remove("stringData") instanceof ObjectNode plain) {
      plain.forEachEntry(
          (key, value) ->
              content
                  .withObjectProperty("data")
                  .put(key, Base64.getEncoder().encodeToString(value.asString().getBytes(UTF_8))));
    }
    return content;
  }

  private static ApiException conflict(Target target) {
    return new ApiException(
        409, "Conflict", target + " has been changed or replaced", List.of(), null);
  }
}
