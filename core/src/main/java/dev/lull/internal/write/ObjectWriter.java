package dev.lull.internal.write;

import dev.lull.internal.Recent;
import dev.lull.internal.http.ApiPaths;
import dev.lull.internal.http.ApiRequest;
import dev.lull.internal.json.ApplyBody;
import dev.lull.internal.json.Trees;
import dev.lull.internal.object.PartialObjects;
import dev.lull.internal.object.StoredObject;
import dev.lull.model.AlreadyOwnedException;
import dev.lull.model.ApiException;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import dev.lull.spi.Selection;
import dev.lull.spi.Target;
import dev.lull.spi.Written;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Sends every request for a single object, but for its subresources. A write is skipped if it would
 * change nothing, and otherwise carries the UID and version that it was decided on.
 */
public final class ObjectWriter {
  /** No existing object has this version, and the server ignores it when it creates one. */
  private static final String ONLY_IF_ABSENT = "1";

  private static final Kind SECRET = Kind.of("v1", "Secret");

  private final LiveObjects objects;
  private final SecretValues secretValues;

  /** The UIDs and versions that callers have lately read from the server, with every field. */
  private final Set<List<String>> readWhole = Recent.set(1_000);

  /** A writer for one cluster. */
  public ObjectWriter(LiveObjects objects) {
    this.objects = objects;
    this.secretValues = new SecretValues((key, uid) -> objects.isCached(SECRET, key, uid));
  }

  /**
   * Server-side apply, unless the intent is {@link #isApplied applied}.
   *
   * @param check sees the very version that would be changed, and throws to leave it alone
   */
  public Written apply(
      ObjectNode manifest, FieldManager manager, boolean force, Consumer<StoredObject> check) {
    Target target = Target.of("", manifest);
    LiveObjects.Address address = objects.address(target.kind(), target.key());
    Intent intent = intent(manifest, manager.name());
    boolean pinned = !target.uid().isEmpty() || !target.resourceVersion().isEmpty();
    Optional<StoredObject> known =
        pinned
            ? objects.newest(address, NeededFields.ANY)
            : objects.newestOrAbsent(address, manifest);
    if (known
        .filter(live -> intent.holdsFields(live) && secretValues.areUnknown(intent, live))
        .isPresent()) {
      known = objects.read(address);
      known.ifPresent(secretValues::rememberStored);
    }
    for (int attempt = 1; ; attempt++) {
      StoredObject live = pinned ? requireSameObject(address, target, known) : known.orElse(null);
      if (live != null && isApplied(intent, manager, live)) {
        return Written.skipped(live);
      }
      try {
        ObjectNode body =
            live == null
                ? LiveObjects.guarded(intent.body(), "", ONLY_IF_ABSENT)
                : LiveObjects.guarded(
                    intent.body(), live.uid(), prepare(address, target, live, manager, check));
        StoredObject after = sendApply(address, body, manager.name(), force);
        secretValues.rememberApplied(intent, after);
        return new Written(true, live, after);
      } catch (ApiException e) {
        if (!isVersionConflict(e)) {
          throw e;
        }
        known = objects.read(address);
        if (attempt == LiveObjects.CONFLICT_ATTEMPTS || !target.resourceVersion().isEmpty()) {
          throw e;
        }
      }
    }
  }

  /**
   * Refuses a copy of an object from a cache that keeps only part of it, if applying the copy would
   * remove some of the rest. A copy shows by the metadata that the server set.
   *
   * @param fromClass whether the manifest was encoded from a class, and is not a hand-built tree
   */
  public void requireNoLossyCopy(ObjectNode manifest, String manager, boolean fromClass) {
    Target target = Target.of("", manifest);
    JsonNode metadata = manifest.path("metadata");
    boolean hasVersion = !target.resourceVersion().isEmpty();
    // A tree that is built afresh may have a UID and version as its guard, but not these fields.
    boolean hasReadMetadata =
        (fromClass && hasVersion)
            || metadata.hasNonNull("creationTimestamp")
            || metadata.hasNonNull("generation");
    if (target.uid().isEmpty() || !(hasVersion || hasReadMetadata)) {
      return;
    }
    LiveObjects.Address address = objects.address(target.kind(), target.key());
    StoredObject live = objects.inCache(address, cache -> !cache.kept().isEmpty()).orElse(null);
    if (live == null || readWhole.contains(List.of(target.uid(), versionGuard(target, live)))) {
      return;
    }
    boolean readInPart = hasReadMetadata && objects.inCache(address, NeededFields.WHOLE).isEmpty();
    Intent intent = intent(manifest, manager);
    JsonNode owned = intent.ownedIn(live);
    Predicate<Selection> losesFields =
        cache ->
            readInPart
                ? PartialObjects.isLossyEdit(cache, intent.body(), owned)
                : PartialObjects.isLossyCopy(cache, intent.body(), owned);
    if (objects.inCache(address, losesFields).isPresent()) {
      throw PartialObjects.refusal(address);
    }
  }

  /** An apply that fails if the object exists. */
  public Written create(ObjectNode manifest, String manager) {
    Target target = Target.of("", manifest);
    Intent intent = intent(manifest, manager);
    ObjectNode body = LiveObjects.guarded(intent.body(), "", ONLY_IF_ABSENT);
    StoredObject after =
        sendApply(objects.address(target.kind(), target.key()), body, manager, true);
    secretValues.rememberApplied(intent, after);
    return new Written(true, null, after);
  }

  /** Fails if the server would refuse to create the object, for any reason but that it exists. */
  public void dryRunCreate(ObjectNode manifest, String manager) {
    Target target = Target.of("", manifest);
    LiveObjects.Address address = objects.address(target.kind(), target.key());
    // An apply would be checked as an update. Like an apply, this refuses unknown fields.
    String path =
        ApiPaths.collection(address.resource(), address.key().namespace())
            + ApiPaths.query("dryRun", "All", "fieldManager", manager, "fieldValidation", "Strict");
    try {
      objects.send(address, objects.request("POST", path, intent(manifest, manager).body()));
    } catch (ApiException e) {
      // The server looks for the name last, after validation and admission.
      if (!e.reason().equals("AlreadyExists")) {
        throw e;
      }
    }
  }

  /**
   * Creates an object unless it exists. Only the server decides that it does not, so a stale cache
   * overwrites nothing.
   *
   * @return with the whole object
   */
  public Written createOnce(ObjectNode manifest, String manager) {
    Target target = Target.of("", manifest);
    LiveObjects.Address address = objects.address(target.kind(), target.key());
    Optional<StoredObject> known =
        objects
            .newestOrAbsent(address, manifest)
            .flatMap(
                live ->
                    live.isWhole()
                        ? Optional.of(live)
                        : objects.newest(address, NeededFields.WHOLE));
    if (known.isEmpty()) {
      try {
        return create(manifest, manager);
      } catch (ApiException e) {
        known = isVersionConflict(e) ? objects.read(address) : known;
        if (known.isEmpty()) {
          throw e;
        }
      }
    }
    objects.noteExists(address);
    return Written.skipped(known.get());
  }

  /** An apply to an existing object that leaves no digest and is never skipped. */
  public Written handOver(ObjectNode fields, String manager) {
    Target target = Target.of("", fields);
    LiveObjects.Address address = objects.address(target.kind(), target.key());
    StoredObject live =
        requireSameObject(address, target, objects.newest(address, NeededFields.ANY));
    ObjectNode body = LiveObjects.guarded(fields, live.uid(), versionGuard(target, live));
    return new Written(true, live, sendApply(address, body, manager, false));
  }

  /** Whether this intent was the manager's last, and the manager still owns all its fields. */
  public boolean isApplied(ObjectNode manifest, FieldManager manager, RawObject live) {
    return isApplied(intent(manifest, manager.name()), manager, (StoredObject) live);
  }

  /** A merge patch, guarded by the target's UID and version. */
  public Written patch(Target target, ObjectNode mergePatch, String manager) {
    LiveObjects.Address address = objects.address(target.kind(), target.key());
    StoredObject live =
        requireSameObject(address, target, objects.newest(address, NeededFields.WHOLE));
    ObjectNode tree = live.tree();
    // A cache that lags behind what the caller read cannot tell whether the patch is needless.
    if (live.version() >= StoredObject.versionOf(target.resourceVersion())
        && Trees.same(tree, Trees.patched(tree, mergePatch))) {
      return Written.skipped(live);
    }
    ObjectNode body = LiveObjects.guarded(mergePatch, live.uid(), versionGuard(target, live));
    String query = ApiPaths.query("fieldManager", manager);
    try {
      return new Written(true, live, objects.patch(address, query, LiveObjects.MERGE_PATCH, body));
    } catch (ApiException e) {
      if (isVersionConflict(e)) {
        objects.read(address); // So that the retry does not decide from the same old copy.
      }
      throw e;
    }
  }

  /** A delete, guarded by the target's UID and version. */
  public Written delete(Target target, String propagationPolicy) {
    return GuardedRemoval.of(
        objects,
        target,
        (address, live, options) -> {
          options.put("propagationPolicy", propagationPolicy);
          return new Written(true, live, objects.delete(address, live.uid(), options).orElse(null));
        });
  }

  /** A live read, with {@code managedFields}. */
  public Optional<RawObject> get(Kind kind, Key key) {
    Optional<StoredObject> live = objects.read(objects.address(kind, key));
    live.ifPresent(object -> readWhole.add(List.of(object.uid(), object.resourceVersion())));
    return live.map(RawObject.class::cast);
  }

  /** Creates a core Event. */
  public void createEvent(String namespace, ObjectNode event) {
    String target = "/api/v1/namespaces" + ApiPaths.segment(namespace) + "/events";
    objects.calls().fetch(objects.request("POST", target, event));
  }

  /** Sends a TokenRequest and returns its status. It stores nothing, so a standby may send it. */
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

  private boolean isApplied(Intent intent, FieldManager manager, StoredObject live) {
    return intent.holdsFields(live)
        && secretValues.areStored(intent, live)
        && manager.formerNamesOn(live).isEmpty();
  }

  /**
   * Checks an existing object, and moves the fields of the manager's former names to its present
   * one. Returns the version that the apply must find.
   */
  private String prepare(
      LiveObjects.Address address,
      Target target,
      StoredObject live,
      FieldManager manager,
      Consumer<StoredObject> check) {
    try {
      check.accept(live);
    } catch (ApiException refused) {
      objects.noteExists(address);
      throw refused;
    }
    String version = versionGuard(target, live);
    Set<String> former = manager.namesToTakeOver(live);
    if (former.isEmpty()) {
      return version;
    }
    // Caches drop managedFields, so read them. The guard fails if the object has changed since.
    StoredObject whole = requireSameObject(address, target, objects.read(address));
    if (whole
        .tree()
        .at("/metadata/managedFields")
        .valueStream()
        .noneMatch(entry -> FieldManager.isOf(entry, former))) {
      return version;
    }
    ObjectNode patch = Json.object();
    patch.putObject("metadata").set("managedFields", manager.renamed(whole, former));
    String query = ApiPaths.query("fieldManager", manager.name());
    StoredObject renamed =
        objects.patch(
            address,
            query,
            LiveObjects.MERGE_PATCH,
            LiveObjects.guarded(patch, live.uid(), version));
    manager.onTakeOver().accept(live);
    return renamed.resourceVersion();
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
    return objects.patch(address, query, ApplyBody.CONTENT_TYPE, body);
  }

  private StoredObject requireSameObject(
      LiveObjects.Address address, Target target, Optional<StoredObject> known) {
    return objects
        .withTargetUid(address, target, known)
        .orElseThrow(
            () ->
                new ApiException(
                    409, "Conflict", address + " has been deleted or replaced", List.of(), null));
  }

  static String versionGuard(Target target, StoredObject live) {
    return target.resourceVersion().isEmpty() ? live.resourceVersion() : target.resourceVersion();
  }

  /**
   * Whether the object changed after the write was decided. A conflict with another field manager
   * is a 409 too, but names its fields.
   */
  public static boolean isVersionConflict(ApiException failure) {
    return (failure.code() == 409
            && failure.fields().isEmpty()
            && !(failure instanceof AlreadyOwnedException))
        || (failure.code() == 422 && failure.fields().contains("metadata.uid"));
  }
}
