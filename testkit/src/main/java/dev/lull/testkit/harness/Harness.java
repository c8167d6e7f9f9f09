package dev.lull.testkit.harness;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.Controller;
import dev.lull.Manager;
import dev.lull.Source;
import dev.lull.internal.codec.Models;
import dev.lull.internal.runtime.Ending;
import dev.lull.internal.runtime.SingleSteps;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import dev.lull.model.Timing;
import dev.lull.spi.Target;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/**
 * Runs a controller one reconcile at a time, on the caller's thread, against objects in memory and
 * a clock that stands still. The declaration checks, finalizers, pruning and the skipping of
 * needless writes are the runtime's own.
 *
 * <p>It is no API server. It lacks:
 *
 * <ul>
 *   <li>Schemas, defaults, validation, admission and conversion. Each version of a kind is apart.
 *   <li>Other controllers: no garbage collection, and no status that you do not give.
 *   <li>Keyed lists. An apply replaces a list whole, so two managers cannot share one.
 *   <li>Watches and a queue. Caches are never stale; filters, mappings and rate limits do not run.
 *   <li>Other clusters, tokens, and subresources beyond status, scale and eviction.
 * </ul>
 *
 * An object of a namespaced kind that names no namespace is put in {@code default}.
 */
public final class Harness implements AutoCloseable {
  private static final YAMLMapper YAML = new YAMLMapper();

  private final Controller<?> controller;
  private final Kind reconciled;
  private final MemoryDiscovery discovery = new MemoryDiscovery();
  private final MemoryStore store = new MemoryStore(this::now);
  private final MemoryTransport transport = new MemoryTransport(discovery, store);
  private volatile Instant now = Instant.parse("2030-01-01T00:00:00Z");
  private @Nullable Manager manager;
  private @Nullable Key lastKey;
  private boolean lastPassFailed;

  private Harness(Controller<?> controller) {
    List<Source<?>> sources = SingleSteps.sourcesOf(controller);
    sources.forEach(source -> discovery.serve(source.kind(), source.type()));
    this.controller = controller;
    this.reconciled = sources.get(0).kind();
  }

  /** A harness with no objects, which serves every kind that the controller declares. */
  public static Harness of(Controller<?> controller) {
    return new Harness(controller);
  }

  /**
   * Stores objects as {@code kubectl apply} would, with their status. One that was read from here
   * replaces the stored one.
   *
   * @param objects records, model classes, trees, or strings of YAML documents
   */
  @CanIgnoreReturnValue
  public Harness given(Object... objects) {
    Stream.of(objects).flatMap(object -> manifestsOf(object).stream()).forEach(store::give);
    return this;
  }

  /** Changes a stored object as another writer would, as in {@code status: {readyReplicas: 2}}. */
  @CanIgnoreReturnValue
  public Harness patch(Object object, String yamlMergePatch) {
    store.patch(
        targetOf(object), YAML.readValue(yamlMergePatch, ObjectNode.class), MemoryStore.TEST);
    return this;
  }

  /** Deletes a stored object. If it has finalizers, it waits for them. */
  @CanIgnoreReturnValue
  public Harness delete(Object object) {
    store.delete(targetOf(object));
    return this;
  }

  /** Serves a kind that the controller reaches only through {@code needs}, or serves it again. */
  @CanIgnoreReturnValue
  public Harness serving(Class<?> type) {
    discovery.serve(Models.kindOf(type), type);
    return this;
  }

  /** Stops serving an optional kind. */
  @CanIgnoreReturnValue
  public Harness without(Class<?> type) {
    discovery.remove(Models.kindOf(type));
    return this;
  }

  /** The time on {@code cluster().clock()}. */
  public Instant now() {
    return now;
  }

  /** Moves the clock on. */
  @CanIgnoreReturnValue
  public synchronized Harness advance(Duration time) {
    now = now.plus(time);
    return this;
  }

  /** Stores an object of the reconciled kind, as {@link #given} does, and reconciles it. */
  @CanIgnoreReturnValue
  public Pass reconcile(Object object) {
    return requireSuccess(run(keyAfterStoring(object)));
  }

  /** Reconciles the same object again, as it is stored now. It may be gone. */
  @CanIgnoreReturnValue
  public Pass reconcileAgain() {
    return requireSuccess(run(lastKey()));
  }

  /** As {@link #reconcile}, for a reconcile that must throw. */
  @CanIgnoreReturnValue
  public Pass reconcileFailing(Object object) {
    Pass pass = run(keyAfterStoring(object));
    if (pass.error().isEmpty()) {
      throw new AssertionError("The reconcile did not throw, but ended with " + pass.outcome());
    }
    return pass;
  }

  /**
   * Reconciles the same object a second later, and fails if that writes or raises an Event. The
   * second exposes a status that holds the time.
   */
  public void assertSecondPassWritesNothing() {
    advance(Duration.ofSeconds(1));
    boolean firstPassFailed = lastPassFailed;
    Pass pass = run(lastKey());
    List<String> noise = new ArrayList<>();
    pass.writes().forEach(write -> noise.add(write + " " + write.fields()));
    pass.events()
        .forEach(
            event ->
                noise.add("the Event " + event.reason() + ", which each restart would repeat"));
    if (!noise.isEmpty()) {
      throw new AssertionError("A second pass wrote:\n  " + String.join("\n  ", noise));
    }
    if (!firstPassFailed) {
      requireSuccess(pass);
    }
  }

  /** A stored object, in the namespace of the one last reconciled. */
  public <U> U get(Class<U> type, String name) {
    Key key = Key.of(lastKey == null ? "" : lastKey.namespace(), name);
    return find(type, key)
        .orElseThrow(
            () ->
                new AssertionError(
                    "There is no %s '%s', only %s"
                        .formatted(type.getSimpleName(), name, store.keys(Models.kindOf(type)))));
  }

  /** A stored object, if there is one. */
  public <U> Optional<U> find(Class<U> type, Key key) {
    Kind kind = Models.kindOf(type);
    return store
        .find(kind, discovery.placed(kind, key))
        .map(object -> MemoryInformers.whole(object).as(type));
  }

  /** Stops the controller, and ends the harness's threads. */
  @Override
  public void close() {
    if (manager != null) {
      manager.close();
    }
  }

  private Pass run(Key key) {
    if (manager == null) {
      manager =
          Manager.builder()
              .backend(new MemoryBackend(discovery, store, transport))
              .clock(this::now)
              .requestsPerSecond(1e6)
              .timing(Timing.EVENT_REPEAT, Duration.ofNanos(1))
              .add(controller)
              .start();
    }
    lastKey = key;
    Ending ending = SingleSteps.reconcile(manager, key);
    lastPassFailed = ending.failure() != null;
    return new Pass(
        ending.outcome(),
        Optional.ofNullable(ending.failure()),
        ending.retried(),
        transport.takeWrites(),
        transport.takeEvents());
  }

  private Key lastKey() {
    checkState(lastKey != null, "Nothing has been reconciled yet; call reconcile first");
    return requireNonNull(lastKey);
  }

  private Key keyAfterStoring(Object object) {
    Target target = targetOf(object);
    checkArgument(
        target.kind().equals(reconciled),
        "The controller reconciles %s, not %s; pass other objects to given()",
        reconciled,
        target.kind());
    given(object);
    return target.key();
  }

  private Target targetOf(Object object) {
    List<ObjectNode> manifests = manifestsOf(object);
    checkArgument(manifests.size() == 1, "Pass one object, not %s", manifests.size());
    Target named = Target.of("", manifests.get(0));
    return new Target(named.kind(), named.key(), "", "");
  }

  private List<ObjectNode> manifestsOf(Object object) {
    List<ObjectNode> manifests =
        object instanceof String yaml
            ? YAML.readerFor(JsonNode.class).<JsonNode>readValues(yaml).readAll().stream()
                .filter(document -> !document.isNull() && !document.asString("?").isEmpty())
                .map(JsonNode::asObject)
                .toList()
            : List.of(Models.manifest(object));
    for (ObjectNode manifest : manifests) {
      Target target = Target.of("", manifest);
      if (discovery.catalog().find(target.kind()).isEmpty()) {
        discovery.serve(
            target.kind(), object instanceof String ? RawObject.class : object.getClass());
      }
      String namespace = discovery.placed(target.kind(), target.key()).namespace();
      if (!namespace.isEmpty()) {
        manifest.withObjectProperty("metadata").put("namespace", namespace);
      }
    }
    return manifests;
  }

  private static Pass requireSuccess(Pass pass) {
    if (pass.error().isPresent()) {
      throw new AssertionError("The reconcile threw " + pass.error().get(), pass.error().get());
    }
    return pass;
  }
}
