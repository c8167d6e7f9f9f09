package dev.lull.internal.runtime;

import static com.google.common.base.Preconditions.checkState;
import static dev.lull.internal.runtime.Declarations.isSameType;

import dev.lull.internal.object.StoredObject;
import dev.lull.model.ApiException;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Deletes the children that one reconcile did not apply, if its view of the world was whole. */
final class Pruning {
  /** Marks a child that is never pruned, since its content could not be made again. */
  static final String CREATED_ONCE = "lull.dev/created-once";

  private final Declarations<?> declared;
  private final ClusterView cluster;
  private final Attempt attempt;
  private final Set<DeclaredSource<?>> sources = new LinkedHashSet<>();
  private final StaleCaches staleAtStart;
  private final long coverageAtStart;

  /** Made before the reconcile reads anything. */
  Pruning(Declarations<?> declared, ClusterView cluster, Attempt attempt) {
    this.declared = declared;
    this.cluster = cluster;
    this.attempt = attempt;
    this.coverageAtStart = declared.coverage().changes();
    this.staleAtStart = declared.staleCaches();
  }

  synchronized void request(List<Class<?>> types) {
    for (DeclaredSource<?> source : declared.ownedSources(types)) {
      requireOwnFieldManager(source.source().kind());
      sources.add(source);
    }
  }

  /**
   * Runs after the reconcile has succeeded.
   *
   * @param isReconciledVersion whether nobody else has changed the parent since it was read
   */
  synchronized void run(Parent parent, Predicate<RawObject> isReconciledVersion) {
    // A failed apply that the reconcile caught may have been the replacement of an old child.
    if (sources.isEmpty() || attempt.anApplyFailed()) {
      return;
    }
    List<StoredObject> unwanted =
        sources.stream()
            .flatMap(source -> parent.childrenIn(source).stream())
            .filter(child -> !child.terminating() && !attempt.hasApplied(child.uid()))
            .map(StoredObject.class::cast)
            .filter(child -> cluster.hasApplied(child) && !wasCreatedOnce(child))
            .toList();
    if (unwanted.isEmpty()) {
      return;
    }
    RawObject object = parent.object();
    Optional<String> stale = staleAtStart.against(object.namespace(), Optional.of(attempt));
    if (stale.isPresent()) {
      throw new ApiException("Stale", "Nothing is pruned while " + stale.get(), null);
    }
    // A watch that lags looks current, so the server is asked whether the parent is the newest.
    if (coverageAtStart != declared.coverage().changes()
        || cluster.getLive(object.kind(), object.key()).filter(isReconciledVersion).isEmpty()) {
      String why = "Nothing is pruned, since " + object + " or its caches changed meanwhile";
      throw new ApiException(409, "Conflict", why, List.of(), null);
    }
    unwanted.forEach(cluster::delete);
  }

  /** Only its field manager shows which controller made a child, so pruning needs it unshared. */
  private void requireOwnFieldManager(Kind child) {
    ClusterRuntime runtime = cluster.runtime();
    if (runtime.manager().settings().fieldManager().isEmpty()) {
      return;
    }
    for (ControllerRunner<?> runner : runtime.controllers()) {
      Declarations<?> other = runner.declarations();
      checkState(
          other.equals(declared) || !hasSameChildren(other, child),
          "%s would prune the %s children of %s, which has the same field manager; remove fieldManager()",
          declared.name(),
          child.name(),
          other.name());
    }
  }

  private boolean hasSameChildren(Declarations<?> other, Kind child) {
    return isSameType(other.primary().source().kind(), declared.primary().source().kind())
        && other.sources().stream()
            .anyMatch(source -> source.isOwned() && isSameType(source.source().kind(), child));
  }

  /** By the applied fields, which a cache keeps even if it drops the annotations. */
  private static boolean wasCreatedOnce(StoredObject child) {
    return child.appliers().stream()
        .flatMap(manager -> child.appliedBy(manager).stream())
        .anyMatch(applied -> applied.fieldSet().contains(CREATED_ONCE));
  }
}
