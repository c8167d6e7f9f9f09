package dev.lull.benchmarks.fleet;

import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The objects of one kind on a simulated member. Each has one field manager, and is never deleted.
 */
final class SimulatedResource {
  /** One version of one object. */
  record Entry(
      Key key, Map<String, String> labels, String uid, int version, boolean added, String json) {
    String event() {
      return "{\"type\":\"" + (added ? "ADDED" : "MODIFIED") + "\",\"object\":" + json + "}\n";
    }
  }

  /** Versions start above 1, with which a client asks that an object must not exist. */
  private static final int EMPTY_VERSION = 1;

  private final Kind kind;
  private final Map<Key, Entry> newest = new HashMap<>();
  private final List<Entry> history = new ArrayList<>();

  SimulatedResource(Kind kind) {
    this.kind = kind;
  }

  synchronized int version() {
    return EMPTY_VERSION + history.size();
  }

  synchronized Optional<String> get(Key key) {
    return Optional.ofNullable(newest.get(key)).map(Entry::json);
  }

  synchronized String list(Predicate<Entry> selected) {
    return """
        {"apiVersion":"%s","kind":"%sList","metadata":{"resourceVersion":"%s"},"items":[%s]}"""
        .formatted(
            kind.apiVersion(),
            kind.name(),
            version(),
            newest.values().stream().filter(selected).map(Entry::json).collect(joining(",")));
  }

  /** Every change after this version; none only if the time has come first. */
  synchronized List<Entry> awaitAfter(int version, Instant end) throws InterruptedException {
    while (version() <= version && Instant.now().isBefore(end)) {
      wait(Math.max(1, Duration.between(Instant.now(), end).toMillis()));
    }
    return List.copyOf(history.subList(version - EMPTY_VERSION, history.size()));
  }

  /** Returns the object as stored; empty if the intent was meant for another version of it. */
  @CanIgnoreReturnValue
  synchronized Optional<String> apply(Key key, ObjectNode intent, String manager) {
    Entry before = newest.get(key);
    ObjectNode metadata = intent.withObjectProperty("metadata");
    String guard = metadata.path("resourceVersion").asString("");
    if (before != null && !guard.isEmpty() && !guard.equals("" + before.version())) {
      return Optional.empty();
    }
    intent.remove(List.of("apiVersion", "kind"));
    metadata.remove(List.of("name", "namespace", "uid", "resourceVersion"));
    ObjectNode fields = fieldsOf(intent);

    String uid = before == null ? UUID.randomUUID().toString() : before.uid();
    String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    int version = version() + 1;
    intent.put("apiVersion", kind.apiVersion()).put("kind", kind.name());
    metadata.put("name", key.name()).put("uid", uid).put("resourceVersion", "" + version);
    metadata.put("creationTimestamp", "2026-01-01T00:00:00Z");
    if (!key.namespace().isEmpty()) {
      metadata.put("namespace", key.namespace());
    }
    ObjectNode managed = metadata.putArray("managedFields").addObject().put("manager", manager);
    managed.put("operation", "Apply").put("apiVersion", kind.apiVersion()).put("time", now);
    managed.put("fieldsType", "FieldsV1").set("fieldsV1", fields);

    Map<String, String> labels = new HashMap<>();
    metadata.path("labels").forEachEntry((name, value) -> labels.put(name, value.asString()));
    Entry entry = new Entry(key, labels, uid, version, before == null, intent.toString());
    newest.put(key, entry);
    history.add(entry);
    notifyAll();
    return Optional.of(entry.json());
  }

  /** The set of fields, as {@code managedFields} spells it. Lists count as atomic. */
  private static ObjectNode fieldsOf(JsonNode value) {
    ObjectNode fields = Json.object();
    value.properties().forEach(each -> fields.set("f:" + each.getKey(), fieldsOf(each.getValue())));
    return fields;
  }
}
