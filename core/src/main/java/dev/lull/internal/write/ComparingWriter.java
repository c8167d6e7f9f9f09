package dev.lull.internal.write;

import dev.lull.internal.http.ApiPaths;
import dev.lull.internal.http.ApiRequest;
import dev.lull.internal.json.Trees;
import dev.lull.internal.object.StoredObject;
import dev.lull.model.ApiException;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import dev.lull.spi.Target;
import dev.lull.spi.Written;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** Object writes that are skipped when needless, and guarded when sent. */
public final class ComparingWriter implements ObjectWriter {
  /** No existing object has this version, and the server ignores it when it creates one. */
  private static final String ONLY_IF_ABSENT = "1";

  private final LiveObjects objects;

  /** A writer for one cluster. */
  public ComparingWriter(LiveObjects objects) {
    this.objects = objects;
  }

  @Override
  public Written apply(
      ObjectNode manifest, String manager, boolean force, Consumer<RawObject> vet) {
    Target target = Target.of("", manifest);
    LiveObjects.Address address = objects.address(target.kind(), target.key());
    Intent intent = intent(manifest, manager);
    boolean pinned = !target.uid().isEmpty() || !target.resourceVersion().isEmpty();
    Optional<StoredObject> known =
        pinned ? objects.newest(address, Part.ANY) : objects.newestLike(address, manifest);
    for (int attempt = 1; ; attempt++) {
      StoredObject live = pinned ? sameObject(address, target, known) : known.orElse(null);
      if (live != null) {
        if (intent.isAppliedTo(live)) {
          return Written.skipped(live);
        }
        vet.accept(live);
      }
      ObjectNode body =
          live == null
              ? LiveObjects.guarded(intent.body(), "", ONLY_IF_ABSENT)
              : LiveObjects.guarded(intent.body(), live.uid(), versionGuard(target, live));
      try {
        return new Written(true, live, sendApply(address, body, manager, force));
      } catch (ApiException e) {
        if (!wasOvertaken(e)) {
          throw e;
        }
        known = objects.read(address);
        if (attempt == LiveObjects.CONFLICT_ATTEMPTS || !target.resourceVersion().isEmpty()) {
          throw e;
        }
      }
    }
  }

  @Override
  public Written create(ObjectNode manifest, String manager) {
    Target target = Target.of("", manifest);
    ObjectNode body = LiveObjects.guarded(intent(manifest, manager).body(), "", ONLY_IF_ABSENT);
    return new Written(
        true, null, sendApply(objects.address(target.kind(), target.key()), body, manager, true));
  }

  @Override
  public Written share(ObjectNode fields, String manager) {
    Target target = Target.of("", fields);
    LiveObjects.Address address = objects.address(target.kind(), target.key());
    StoredObject live = sameObject(address, target, objects.newest(address, Part.ANY));
    ObjectNode body = LiveObjects.guarded(fields, live.uid(), versionGuard(target, live));
    return new Written(true, live, sendApply(address, body, manager, false));
  }

  @Override
  public boolean isApplied(ObjectNode manifest, String manager, RawObject live) {
    return intent(manifest, manager).isAppliedTo((StoredObject) live);
  }

  @Override
  public Written patch(Target target, ObjectNode mergePatch, String manager) {
    LiveObjects.Address address = objects.address(target.kind(), target.key());
    StoredObject live = sameObject(address, target, objects.newest(address, Part.WHOLE));
    ObjectNode tree = live.tree();
    // A cache that lags behind what the caller read cannot tell whether the patch is needless.
    if (live.version() >= StoredObject.versionOf(target.resourceVersion())
        && Trees.same(tree, Trees.patched(tree, mergePatch))) {
      return Written.skipped(live);
    }
    ObjectNode body = LiveObjects.guarded(mergePatch, live.uid(), versionGuard(target, live));
    String query = ApiPaths.query("fieldManager", manager);
    try {
      return new Written(
          true, live, objects.patch(address, query, "application/merge-patch+json", body));
    } catch (ApiException e) {
      if (wasOvertaken(e)) {
        objects.read(address); // So that the retry does not decide from the same old copy.
      }
      throw e;
    }
  }

  @Override
  public Written delete(Target target) {
    LiveObjects.Address address = objects.address(target.kind(), target.key());
    Optional<StoredObject> known =
        objects.identified(address, target, objects.newest(address, Part.ANY));
    if (known.isEmpty() || known.get().terminating()) {
      return Written.skipped(known.orElse(null));
    }
    StoredObject live = known.get();
    ObjectNode options = Json.object().put("propagationPolicy", "Background");
    options
        .putObject("preconditions")
        .put("uid", live.uid())
        .put("resourceVersion", versionGuard(target, live));
    try {
      return new Written(true, live, objects.delete(address, live.uid(), options).orElse(null));
    } catch (ApiException e) {
      boolean mayBeGone = LiveObjects.isMissing(e) || e.code() == 409;
      if (mayBeGone
          && objects.read(address).filter(now -> now.uid().equals(live.uid())).isEmpty()) {
        return new Written(true, live, null);
      }
      throw e;
    }
  }

  @Override
  public Optional<RawObject> get(Kind kind, Key key) {
    return objects.read(objects.address(kind, key)).map(RawObject.class::cast);
  }

  @Override
  public void createEvent(String namespace, ObjectNode event) {
    String target = "/api/v1/namespaces" + ApiPaths.segment(namespace) + "/events";
    objects.calls().fetch(objects.request("POST", target, event));
  }

  @Override
  public ObjectNode requestToken(Key serviceAccount, ObjectNode spec) {
    String target =
        "/api/v1/namespaces%s/serviceaccounts%s/token"
            .formatted(
                ApiPaths.segment(serviceAccount.namespace()),
                ApiPaths.segment(serviceAccount.name()));
    ObjectNode body =
        Json.object().put("apiVersion", "authentication.k8s.io/v1").put("kind", "TokenRequest");
    ApiRequest request = objects.request("POST", target, body.set("spec", spec));
    return objects.calls().fetchTree(request.in(ApiRequest.Lane.READ)).withObjectProperty("status");
  }

  private Intent intent(ObjectNode manifest, String manager) {
    boolean statusIsSubresource =
        objects
            .catalog()
            .find(Target.of("", manifest).kind())
            .map(resource -> resource.subresources().contains("status"))
            .orElse(true);
    return new Intent(manifest, manager, statusIsSubresource);
  }

  private StoredObject sendApply(
      LiveObjects.Address address, ObjectNode body, String manager, boolean force) {
    String query = ApiPaths.query("fieldManager", manager, "force", force ? "true" : "");
    return objects.patch(address, query, "application/apply-patch+yaml", body);
  }

  private StoredObject sameObject(
      LiveObjects.Address address, Target target, Optional<StoredObject> known) {
    return objects
        .identified(address, target, known)
        .orElseThrow(
            () ->
                new ApiException(
                    409, "Conflict", address + " has been deleted or replaced", List.of(), null));
  }

  private static String versionGuard(Target target, StoredObject live) {
    return target.resourceVersion().isEmpty() ? live.resourceVersion() : target.resourceVersion();
  }

  /** A guard failed. Conflicts with another field manager name their fields, and are not this. */
  static boolean wasOvertaken(ApiException failure) {
    return (failure.code() == 409 && failure.fields().isEmpty())
        || (failure.code() == 422 && failure.fields().contains("metadata.uid"));
  }
}
