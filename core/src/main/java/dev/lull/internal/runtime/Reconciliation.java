package dev.lull.internal.runtime;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Context;
import dev.lull.Outcome;
import dev.lull.TerminalException;
import dev.lull.internal.object.StoredObject;
import dev.lull.internal.thread.Task;
import dev.lull.model.AlreadyOwnedException;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import dev.lull.spi.Target;
import dev.lull.spi.Written;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One reconcile of one object: its finalizer, and the context that the controller gets. */
final class Reconciliation<T> implements Context<T> {
  private static final Logger log = LoggerFactory.getLogger(Reconciliation.class);

  private final Declarations<T> declared;
  private final ClusterView cluster;
  private final BiConsumer<Key, RawObject> onBlocked;
  private final Attempt attempt = Attempt.current().orElseThrow();
  private final Pruning pruning;
  private RawObject object;

  /** The version that was read, then each that this reconcile wrote with no other edit between. */
  private final Deque<String> ownVersions = new ArrayDeque<>(1);

  /** The callback hears of this object's key and of each object that is in a child's way. */
  Reconciliation(
      Declarations<T> declared,
      ClusterView cluster,
      RawObject object,
      BiConsumer<Key, RawObject> onBlocked) {
    this.onBlocked = onBlocked;
    this.declared = declared;
    this.cluster = cluster;
    this.object = object;
    this.pruning = new Pruning(declared, cluster, attempt);
  }

  Outcome run() throws Exception {
    try {
      return reconcileOrCleanUp();
    } catch (Exception e) {
      if (e instanceof AlreadyOwnedException taken) {
        warning(taken.reason(), "" + taken.getMessage());
      }
      // An interrupted thread can write nothing.
      if (!Retries.isPassing(e) && !(e instanceof InterruptedException) && !Task.isStopping()) {
        report(e);
      }
      throw e;
    }
  }

  private void report(Exception failure) {
    try {
      for (T fitting : declared.primary().decoded(List.of(object))) {
        declared.controller().onError(fitting, failure, this);
      }
    } catch (TerminalException e) {
      throw e;
    } catch (Exception e) {
      attempt.retryRegardless(); // Or the object might never show its failure.
      if (!e.equals(failure) && !Retries.isPassing(e)) {
        log.warn("The onError of {} failed on {}", declared.name(), object.key(), e);
      }
    }
  }

  private Outcome reconcileOrCleanUp() throws Exception {
    Declarations.Finalizer<T> finalizer = declared.finalizer().orElse(null);
    if (object.terminating() && finalizer != null) {
      return finalizersOf(object).contains(finalizer.name()) ? cleanUp(finalizer) : Outcome.done();
    }
    if (object.terminating() && declared.ownsAnything() && isBeingCollected()) {
      return Outcome.done();
    }
    if (finalizer != null) {
      List<String> finalizers = finalizersOf(object);
      if (!finalizers.contains(finalizer.name())) {
        finalizers.add(finalizer.name());
        object = setFinalizers(object, finalizers);
      }
    }
    return thenPruning(declared.controller().reconcile(decoded(), this));
  }

  private Outcome thenPruning(@Nullable Outcome outcome) {
    requireNonNull(outcome, "A reconcile returned null; return Outcome.done()");
    if (!outcome.isRetry()) {
      pruning.run(new Parent(object), this::isOwnLatestVersion);
    }
    return outcome;
  }

  @Override
  public int attempt() {
    return attempt.number();
  }

  @Override
  public boolean isLastAttempt() {
    return attempt.isLast();
  }

  @Override
  public RawObject object() {
    return object;
  }

  @Override
  public <U> Cache<U> cache(Class<U> type) {
    return declared.cacheOf(type, any -> true, "reads");
  }

  @Override
  public <U> List<U> owned(Class<U> type) {
    CacheView<U> cache = declared.cacheOf(type, DeclaredSource::isOwned, "owns");
    return cache.decoded(new Parent(object).childrenIn(cache));
  }

  @Override
  public <U> U apply(U child) {
    return writeChild(child, manifest -> applyChild(child, manifest, /* adopting= */ false));
  }

  @Override
  public <U> U adopt(U child) {
    return writeChild(child, manifest -> applyChild(child, manifest, /* adopting= */ true));
  }

  @Override
  public <U> U createOnce(U child) {
    return writeChild(child, this::createChild);
  }

  @Override
  public void prune(Class<?>... types) {
    pruning.request(List.of(types));
  }

  @Override
  public <U> U patch(U given, JsonNode mergePatch) {
    Target target = atOwnLatestVersion(cluster.targetOf(given));
    Written written = attempt.call(() -> cluster.writePatch(target, mergePatch));
    return ClusterView.resultAs(given, trackOwnVersion(written));
  }

  @Override
  public void delete(Object target) {
    attempt.call(() -> cluster.delete(target, "Background"));
  }

  @Override
  public boolean status(Object status) {
    Written written = attempt.call(() -> cluster.writeStatus(Target.of(object), status));
    return trackOwnVersion(written).changed();
  }

  @Override
  public Cluster cluster() {
    return cluster.during(attempt);
  }

  private <U> U writeChild(U child, Function<ObjectNode, Written> write) {
    try {
      ObjectNode manifest = ClusterView.intentOf(child);
      new Parent(object)
          .setAsOwner(manifest, cluster.apis(), /* blocking= */ declared.ownsAnything());
      declared.requireSelected(manifest);
      return ClusterView.resultAs(child, attempt.call(() -> write.apply(manifest)));
    } catch (RuntimeException e) {
      attempt.applyFailed();
      throw e;
    }
  }

  private Written applyChild(Object child, ObjectNode manifest, boolean adopting) {
    cluster.requireNoLossyCopy(child, manifest);
    return cluster.applyChild(manifest, live -> requireOwn(live, adopting));
  }

  private Written createChild(ObjectNode manifest) {
    manifest.withObject("/metadata/annotations").put(Pruning.CREATED_ONCE, "true");
    Written written = cluster.createOnce(manifest);
    StoredObject live = (StoredObject) requireNonNull(written.after());
    requireOwn(live, /* adopting= */ false);
    ObjectNode repair = Json.object();
    new Parent(object)
        .ownersToRestore(live, manifest)
        .ifPresent(owners -> repair.withObjectProperty("metadata").set("ownerReferences", owners));
    if (!declared.selectsChild(live.kind(), live.labels())) {
      // Without its labels no watch would report the child's deletion.
      repair.withObjectProperty("metadata").set("labels", manifest.withObject("/metadata/labels"));
    }
    return repair.isEmpty() ? written : cluster.writePatch(Target.of(live), repair);
  }

  private void requireOwn(StoredObject live, boolean adopting) {
    try {
      new Parent(object).requireOwn(live, adopting || cluster.hasApplied(live));
    } catch (AlreadyOwnedException e) {
      onBlocked.accept(object.key(), live);
      throw e;
    }
  }

  private synchronized boolean isOwnLatestVersion(RawObject live) {
    return live.uid().equals(object.uid())
        && live.resourceVersion()
            .equals(ownVersions.isEmpty() ? object.resourceVersion() : ownVersions.getLast());
  }

  private synchronized Target atOwnLatestVersion(Target target) {
    return target.uid().equals(object.uid()) && ownVersions.contains(target.resourceVersion())
        ? new Target(target.kind(), target.key(), target.uid(), ownVersions.getLast())
        : target;
  }

  private synchronized Written trackOwnVersion(Written written) {
    RawObject before = written.before();
    RawObject after = written.after();
    if (ownVersions.isEmpty()) {
      ownVersions.add(object.resourceVersion());
    }
    if (before != null
        && after != null
        && before.uid().equals(object.uid())
        && before.resourceVersion().equals(ownVersions.getLast())) {
      ownVersions.add(after.resourceVersion());
    }
    return written;
  }

  /** The garbage collector is deleting or orphaning the children; a reconcile would undo that. */
  private boolean isBeingCollected() {
    return !Collections.disjoint(finalizersOf(object), List.of("foregroundDeletion", "orphan"));
  }

  private Outcome cleanUp(Declarations.Finalizer<T> finalizer) throws Exception {
    Outcome outcome = thenPruning(finalizer.cleanUp().cleanUp(decoded(), this));
    // The clean-up may have written the object's status, so take its newest version.
    Optional<RawObject> newest =
        declared.primary().raw().get(object.key()).filter(now -> now.uid().equals(object.uid()));
    if (!outcome.isRetry() && outcome.delay().isEmpty() && newest.isPresent()) {
      List<String> finalizers = finalizersOf(newest.get());
      finalizers.remove(finalizer.name());
      setFinalizers(newest.get(), finalizers);
    }
    return outcome;
  }

  @CanIgnoreReturnValue
  private RawObject setFinalizers(RawObject target, List<String> finalizers) {
    ObjectNode patch = Json.object();
    finalizers.forEach(patch.putObject("metadata").putArray("finalizers")::add);
    return cluster.patch(target, patch);
  }

  private T decoded() {
    return declared
        .primary()
        .first()
        .unreadable()
        .decode(object, declared.primary().source().type());
  }

  private static List<String> finalizersOf(RawObject object) {
    return ((StoredObject) object)
        .metadata()
        .path("finalizers")
        .valueStream()
        .map(JsonNode::asString)
        .collect(Collectors.toCollection(ArrayList::new));
  }
}
