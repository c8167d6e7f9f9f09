package dev.lull;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.discovery.ApiResource;
import dev.lull.internal.codec.Models;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import dev.lull.model.OwnerReference;
import dev.lull.model.RawObject;
import dev.lull.spi.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One pass over one object: its finalizer, and the context that the controller gets. */
final class Reconciliation<T> implements Context<T> {
  private final Declarations<T> declared;
  private final ClusterView cluster;
  private RawObject object;

  Reconciliation(Declarations<T> declared, ClusterView cluster, RawObject object) {
    this.declared = declared;
    this.cluster = cluster;
    this.object = object;
  }

  Outcome run() throws Exception {
    Declarations.Finalizer<T> finalizer = declared.finalizer().orElse(null);
    if (finalizer == null) {
      return declared.controller().reconcile(decoded(), this);
    }
    List<String> finalizers = finalizersOf(object);
    if (object.terminating()) {
      return finalizers.contains(finalizer.name()) ? cleanUp(finalizer) : Outcome.done();
    }
    if (!finalizers.contains(finalizer.name())) {
      finalizers.add(finalizer.name());
      object = setFinalizers(object, finalizers);
    }
    return declared.controller().reconcile(decoded(), this);
  }

  @Override
  public RawObject object() {
    return object;
  }

  @Override
  public <U> Cache<U> cache(Class<U> type) {
    return declared.sourceOf(type, any -> true, "reads");
  }

  @Override
  public <U> List<U> owned(Class<U> type) {
    return declared
        .sourceOf(type, DeclaredSource::isOwned, "owns")
        .raw()
        .byIndex(DeclaredSource.BY_OWNER, object.uid())
        .stream()
        // Anyone can write any UID into an owner reference, in a namespace of their own.
        .filter(
            child -> object.namespace().isEmpty() || child.namespace().equals(object.namespace()))
        .map(child -> child.as(type))
        .toList();
  }

  @Override
  public <U> U apply(U child) {
    ObjectNode manifest = Models.manifest(child);
    ObjectNode metadata = manifest.withObjectProperty("metadata");
    if (!object.namespace().isEmpty()) {
      Target target = Target.of(cluster.name(), manifest);
      checkArgument(
          List.of("", object.namespace()).contains(target.key().namespace())
              && cluster.apis().find(target.kind()).map(ApiResource::namespaced).orElse(true),
          "%s cannot own %s, which is outside its namespace; use context.cluster().apply",
          object,
          target);
      metadata.put("namespace", object.namespace());
    }
    Kind kind = object.kind();
    metadata
        .withArrayProperty("ownerReferences")
        .removeIf(owner -> owner.path("uid").asString("").equals(object.uid()))
        .add(
            Models.encode(
                new OwnerReference(
                    kind.apiVersion(), kind.name(), object.name(), object.uid(), true)));
    return ClusterView.like(child, cluster.applyManifest(manifest, List.of()));
  }

  @Override
  public Cluster cluster() {
    return cluster;
  }

  private Outcome cleanUp(Declarations.Finalizer<T> finalizer) throws Exception {
    Outcome outcome = finalizer.cleanUp().cleanUp(decoded(), this);
    // The clean-up may have written the object's status, so take its newest version.
    Optional<RawObject> newest =
        declared.primary().raw().get(object.key()).filter(now -> now.uid().equals(object.uid()));
    if (outcome.equals(Outcome.done()) && newest.isPresent()) {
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
    return object.as(declared.primary().source().type());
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
