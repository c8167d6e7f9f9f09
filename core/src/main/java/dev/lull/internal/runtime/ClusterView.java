package dev.lull.internal.runtime;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.ApplyOption;
import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Controller;
import dev.lull.Listener;
import dev.lull.Loop;
import dev.lull.Source;
import dev.lull.Subresource;
import dev.lull.access.ClusterAccess;
import dev.lull.discovery.ApiCatalog;
import dev.lull.discovery.DiscoverySource;
import dev.lull.internal.codec.Models;
import dev.lull.internal.object.PartialObjects;
import dev.lull.internal.object.StoredObject;
import dev.lull.internal.write.ObjectWriter;
import dev.lull.internal.write.StatusIntent;
import dev.lull.internal.write.SubresourceWriter;
import dev.lull.model.ApiException;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import dev.lull.spi.StatusPatcher;
import dev.lull.spi.Target;
import dev.lull.spi.Written;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A cluster as one caller uses it. Checks the caller's permissions, converts its classes and
 * records its writes.
 */
final class ClusterView implements Cluster {
  private final ClusterRuntime cluster;
  private final Caller caller;
  private final ObjectWriter writer;
  private final SubresourceWriter subresources;
  private final @Nullable Attempt attempt;

  ClusterView(ClusterRuntime cluster, Caller caller) {
    this(cluster, caller, null);
  }

  private ClusterView(ClusterRuntime cluster, Caller caller, @Nullable Attempt attempt) {
    this.attempt = attempt;
    this.cluster = cluster;
    this.caller = caller;
    this.writer = cluster.connection().writer();
    this.subresources = new SubresourceWriter(cluster.connection().liveObjects());
  }

  /** With shards, a write needs its attempt's grant, on whichever thread it is made. */
  ClusterView during(Attempt running) {
    return cluster.manager().settings().sharded()
        ? new ClusterView(cluster, caller, running)
        : this;
  }

  @Override
  public String name() {
    return cluster.name();
  }

  @Override
  public InstantSource clock() {
    return cluster.manager().settings().clock();
  }

  @Override
  public <U> U apply(U intent, ApplyOption... options) {
    ObjectNode manifest = intentOf(intent);
    List<ApplyOption> chosen = List.of(options);
    if (chosen.contains(ApplyOption.DRY_RUN_CREATE)) {
      require("create", Target.of(name(), manifest), "");
      return inAttempt(
          () -> {
            writer.dryRunCreate(manifest, caller.fieldManager());
            return intent;
          });
    }
    Supplier<Written> write;
    if (chosen.contains(ApplyOption.HAND_OVER)) {
      write = () -> writer.handOver(manifest, caller.fieldManager() + "-handover");
    } else if (chosen.contains(ApplyOption.CREATE_ONLY)) {
      write = () -> writer.create(manifest, caller.fieldManager());
    } else {
      requireNoLossyCopy(intent, manifest);
      boolean force = !chosen.contains(ApplyOption.NO_FORCE);
      write = () -> writer.apply(manifest, caller.applying(/* child= */ false), force, any -> {});
    }
    return resultAs(intent, applied(manifest, write));
  }

  /**
   * Applies a manifest that has a controlling owner, unless the check of the live object throws.
   */
  Written applyChild(ObjectNode manifest, Consumer<StoredObject> check) {
    return applied(
        manifest, () -> writer.apply(manifest, caller.applying(/* child= */ true), true, check));
  }

  Written createOnce(ObjectNode manifest) {
    return applied(manifest, () -> writer.createOnce(manifest, caller.fieldManager()));
  }

  @Override
  public boolean isApplied(Object intent, RawObject live) {
    return writer.isApplied(Models.manifest(intent), caller.applying(/* child= */ false), live);
  }

  /**
   * Whether this caller has ever applied the object, under its present or a declared former name.
   */
  boolean hasApplied(StoredObject live) {
    return live.appliedBy(caller.fieldManager()).isPresent()
        || !caller.applying(/* child= */ false).formerNamesOn(live).isEmpty();
  }

  @Override
  public <U> U patch(U object, JsonNode mergePatch) {
    return resultAs(object, writePatch(targetOf(object), mergePatch));
  }

  Written writePatch(Target target, JsonNode mergePatch) {
    checkArgument(mergePatch.isObject(), "A merge patch must be a JSON object");
    require("patch", target, "");
    return recorded(
        "patch",
        target,
        () -> writer.patch(target, (ObjectNode) mergePatch, caller.fieldManager()));
  }

  @Override
  public void delete(Object object) {
    delete(object, "Background");
  }

  @Override
  public void deleteKeepingDependents(Object object) {
    delete(object, "Orphan");
  }

  @CanIgnoreReturnValue
  Written delete(Object object, String propagationPolicy) {
    Target target = targetOf(object);
    require("delete", target, "");
    requireCertainty(target);
    return recorded("delete", target, () -> writer.delete(target, propagationPolicy));
  }

  @Override
  public boolean evict(Object pod) {
    Target target = targetOf(pod);
    require("create", target, "/eviction");
    requireCertainty(target);
    try {
      recorded("evict", target, () -> subresources.evict(target));
      return true;
    } catch (ApiException e) {
      if (e.code() == 429) {
        return false;
      }
      throw e;
    }
  }

  @Override
  public boolean scale(Object object, int replicas) {
    Target target = targetOf(object);
    require("get", target, "/scale");
    require("patch", target, "/scale");
    return recorded("scale", target, () -> subresources.scale(target, replicas, fieldManager()))
        .sent();
  }

  @Override
  public Subresource subresource(Object object, String name) {
    return new SubresourceView(this, subresources, targetOf(object), name);
  }

  /** Refuses to delete while the decision may rest on an object's seeming absence. */
  private void requireCertainty(Target target) {
    Optional<String> unknown =
        caller
            .declarations()
            .flatMap(
                declared ->
                    declared.staleCaches().against(target.key().namespace(), Attempt.current()))
            .or(() -> Attempt.current().flatMap(current -> current.incompleteRead(target)));
    if (unknown.isPresent()) {
      throw new ApiException("Stale", target + " is not deleted while " + unknown.get(), null);
    }
  }

  @Override
  public boolean status(Object object, Object status) {
    return writeStatus(targetOf(object), status).changed();
  }

  Written writeStatus(Target target, Object status) {
    require("patch", target, "/status");
    StatusIntent intent = StatusIntent.of(status);
    StatusPatcher patcher = cluster.connection().status();
    return recorded(
        "status",
        target,
        () -> patcher.patch(target, intent.status(), intent.replaced(), caller.fieldManager()));
  }

  @Override
  public void event(Object about, String reason, String message) {
    raise(about, "Normal", reason, message);
  }

  @Override
  public void warning(Object about, String reason, String message) {
    raise(about, "Warning", reason, message);
  }

  private void raise(Object about, String type, String reason, String message) {
    Runnable raise =
        () -> cluster.events().raise(caller.name(), targetOf(about), type, reason, message);
    inAttempt(
        () -> {
          raise.run();
          return true;
        });
  }

  @CanIgnoreReturnValue
  private <R> R inAttempt(Supplier<R> action) {
    return attempt == null ? action.get() : attempt.call(action);
  }

  @Override
  public Optional<RawObject> getLive(Kind kind, Key key) {
    require("get", new Target(kind, key, "", ""), "");
    return writer.get(kind, key);
  }

  @Override
  public ObjectNode requestToken(Key serviceAccount, ObjectNode spec) {
    return writer.requestToken(serviceAccount, spec);
  }

  @Override
  public <U> Cache<U> watch(String owner, Source<U> source, Listener listener) {
    Target all =
        new Target(source.kind(), Key.of(source.selection().namespace(), source.name()), "", "");
    require("watch", all, "");
    require("list", all, "");
    return new CallerWatches(cluster, caller).open(owner, source, listener);
  }

  @Override
  public void unwatch(String owner, Source<?> source) {
    new CallerWatches(cluster, caller).release(owner, source);
  }

  @Override
  public Loop loop(String name, int workers, Loop.Task task) {
    checkArgument(workers > 0, "A loop needs at least 1 worker, not %s", workers);
    if (!cluster.isManagersOwn()) {
      cluster.requireEveryShard("starting a connected cluster's loop");
    }
    LongSupplier term = caller.isReadOnly() ? () -> Attempt.READ_ONLY : cluster::term;
    ShardAdmission admission =
        caller.isReadOnly() ? ShardAdmission.EVERYTHING : cluster.loopAdmission();
    return cluster.loop(
        caller.name() + "/" + name,
        new WorkLoop.Spec("", workers, Limits.NONE, term, admission::enter, task));
  }

  @Override
  public ApiCatalog apis() {
    return cluster.connection().discovery().catalog();
  }

  @Override
  public ApiCatalog refreshApis() {
    return cluster.connection().discovery().refresh();
  }

  @Override
  public void followApis(String owner, Runnable listener) {
    Kind definitions = Kind.of("apiextensions.k8s.io/v1", "CustomResourceDefinition");
    require("watch", new Target(definitions, Key.of(""), "", ""), "");
    new CallerWatches(cluster, caller).followApis(owner, listener);
  }

  @Override
  public String serverVersion() {
    return cluster.connection().discovery().serverVersion();
  }

  @Override
  public DiscoverySource discoverAt(ClusterAccess access) {
    return cluster.discoverAt(access);
  }

  @Override
  public Cluster connect(String name, ClusterAccess access) {
    checkArgument(!name.isEmpty(), "A connected cluster needs a name");
    return new ClusterView(cluster.connect(name, access), caller);
  }

  @Override
  public void run(Controller<?> controller) {
    cluster.requireEveryShard("running a controller");
    cluster.add(Declarations.of(controller)).open();
  }

  @Override
  public void close() {
    checkState(!cluster.isManagersOwn(), "The manager's own cluster closes with the manager");
    cluster.close();
  }

  String fieldManager() {
    return caller.fieldManager();
  }

  ClusterRuntime runtime() {
    return cluster;
  }

  void requireNoLossyCopy(Object intent, ObjectNode manifest) {
    writer.requireNoLossyCopy(manifest, caller.fieldManager(), !(intent instanceof ObjectNode));
  }

  /** The manifest of an object that is to be applied. */
  static ObjectNode intentOf(Object object) {
    ObjectNode manifest = Models.manifest(object);
    if (PartialObjects.isPartial(object)) {
      throw PartialObjects.refusal(Target.of("", manifest));
    }
    return manifest;
  }

  /** The object after a write, in the class that the caller used. */
  @SuppressWarnings("unchecked") // A class's instances are all of the caller's type.
  static <U> U resultAs(U given, Written written) {
    Class<?> type = given instanceof RawObject ? RawObject.class : given.getClass();
    return (U) requireNonNull(written.after()).as(type);
  }

  Target targetOf(Object object) {
    if (object instanceof RawObject raw) {
      checkArgument(
          raw.key().cluster().equals(name()),
          "%s was read from another cluster than this one",
          raw);
      return Target.of(raw);
    }
    return Target.of(name(), Models.manifest(object));
  }

  private Written applied(ObjectNode manifest, Supplier<Written> write) {
    Target target = Target.of(name(), manifest);
    require("patch", target, "");
    return recorded("apply", target, write);
  }

  void require(String verb, Target target, String subresource) {
    if (cluster.isManagersOwn()) {
      caller
          .declarations()
          .ifPresent(declared -> declared.permissions().require(verb, target, subresource, apis()));
    }
  }

  @CanIgnoreReturnValue
  Written recorded(String verb, Target target, Supplier<Written> write) {
    Written written;
    try {
      written = inAttempt(write);
    } catch (ApiException e) {
      Attempt.current().ifPresent(current -> current.failed(verb, target, e));
      throw e;
    }
    caller.counter(verb, written.sent()).increment();
    Attempt.current().ifPresent(current -> current.wrote(verb, target, written));
    return written;
  }
}
