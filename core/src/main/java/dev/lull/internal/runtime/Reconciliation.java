package dev.lull.internal.runtime;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Context;
import dev.lull.Outcome;
import dev.lull.internal.object.StoredObject;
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
import java.util.function.Consumer;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One reconcile of one object: its finalizer, and the context that the controller gets. */
final class Reconciliation<T> implements Context<T> {
  private final Declarations<T> declared;
  private final ClusterView cluster;
  private final BiConsumer<Key, RawObject> onBlocked;
  private final Attempt attempt = Attempt.current().orElseThrow();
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
  }

  Outcome run() throws Exception {
    try {
      return reconcileOrCleanUp();
    } catch (AlreadyOwnedException e) {
      warning(e.reason(), "" + e.getMessage());
      throw e;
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
    return declared.controller().reconcile(decoded(), this);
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
    return cache.decoded(
        cache.raw().byIndex(DeclaredSource.BY_OWNER, object.uid()).stream()
            // Anyone can write any UID into an owner reference, in a namespace of their own.
            .filter(
                child ->
                    object.namespace().isEmpty() || child.namespace().equals(object.namespace()))
            .toList());
  }

  @Override
  public <U> U apply(U child) {
    return attempt.call(() -> applyChild(child, /* adopting= */ false));
  }

  @Override
  public <U> U adopt(U child) {
    return attempt.call(() -> applyChild(child, /* adopting= */ true));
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
    return cluster;
  }

  private <U> U applyChild(U child, boolean adopting) {
    Parent parent = new Parent(object);
    ObjectNode manifest = ClusterView.intentOf(child);
    parent.setAsOwner(manifest, cluster.apis(), /* blocking= */ declared.ownsAnything());
    declared.requireSelected(manifest);
    cluster.requireNoLossyCopy(child, manifest);
    Consumer<StoredObject> check =
        live -> {
          try {
            parent.requireOwn(live, adopting || cluster.hasApplied(live));
          } catch (AlreadyOwnedException e) {
            onBlocked.accept(object.key(), live);
            throw e;
          }
        };
    return ClusterView.resultAs(child, cluster.applyChild(manifest, check));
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
    Outcome outcome = finalizer.cleanUp().cleanUp(decoded(), this);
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
    return object
        .tree()
        .at("/metadata/finalizers")
        .valueStream()
        .map(JsonNode::asString)
        .collect(Collectors.toCollection(ArrayList::new));
  }
}
