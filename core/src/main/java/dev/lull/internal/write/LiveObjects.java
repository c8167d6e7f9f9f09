package dev.lull.internal.write;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.discovery.ApiCatalog;
import dev.lull.discovery.ApiResource;
import dev.lull.internal.Recent;
import dev.lull.internal.http.ApiCalls;
import dev.lull.internal.http.ApiPaths;
import dev.lull.internal.http.ApiRequest;
import dev.lull.internal.informer.Resources;
import dev.lull.internal.json.Slice;
import dev.lull.internal.object.ObjectParser;
import dev.lull.internal.object.StoredObject;
import dev.lull.model.ApiException;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.Timing;
import dev.lull.spi.Discovery;
import dev.lull.spi.ObjectCache;
import dev.lull.spi.Selection;
import dev.lull.spi.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The newest known state of single objects, and the requests that change it. */
public final class LiveObjects {
  /** How often a write starts over because the object changed beneath it. */
  static final int CONFLICT_ATTEMPTS = 6;

  static final String MERGE_PATCH = "application/merge-patch+json";

  private static final Kind SECRET = Kind.of("v1", "Secret");

  /** A server-side apply names a misspelled field only in its message. */
  private static final Pattern UNDECLARED =
      Pattern.compile(" \\.((?:metadata\\.)?[A-Za-z]{1,40}): field not declared in schema");

  /** One object's place on the server. */
  record Address(ApiResource resource, Key key) {
    Kind kind() {
      return resource.kind();
    }

    String path() {
      return ApiPaths.object(resource, key);
    }

    @Override
    public String toString() {
      return kind().name() + " " + key;
    }
  }

  private final ApiCalls calls;
  private final Discovery discovery;
  private final ObjectCache informers;

  /**
   * Objects to read from the server before the next write: their last write got no answer, or they
   * exist though no cache holds them.
   */
  private final Set<Address> mustRead = Recent.set(10_000);

  /** Joins one cluster's requests, discovery and caches. */
  public LiveObjects(ApiCalls calls, Discovery discovery, ObjectCache informers) {
    this.calls = calls;
    this.discovery = discovery;
    this.informers = informers;
  }

  ApiCalls calls() {
    return calls;
  }

  ApiCatalog catalog() {
    return discovery.catalog();
  }

  Address address(Kind kind, Key key) {
    ApiResource resource = Resources.resolve(discovery, kind);
    String namespace = resource.namespaced() ? key.namespace() : "";
    return new Address(resource, new Key(calls.settings().cluster(), namespace, key.name()));
  }

  /** The cached object if a cache keeps the needed fields, and otherwise a live read. */
  Optional<StoredObject> newest(Address address, NeededFields needed) {
    return cached(address, needed).or(() -> read(address));
  }

  /**
   * As {@link #newest}, but sends no read if a cache that would select the manifest lacks the
   * object.
   */
  Optional<StoredObject> newestOrAbsent(Address address, JsonNode manifest) {
    boolean absenceIsCertain =
        !mustRead.contains(address)
            && informers.wouldCache(address.kind(), address.key(), manifest);
    return absenceIsCertain ? cached(address, NeededFields.ANY) : newest(address, NeededFields.ANY);
  }

  /** The object from a cache that passes the test, however much that lags. */
  Optional<StoredObject> inCache(Address address, Predicate<Selection> test) {
    return informers.cached(address.kind(), address.key(), test).map(StoredObject.class::cast);
  }

  boolean isCached(Kind kind, Key key, String uid) {
    return informers
        .cached(kind, key, NeededFields.ANY)
        .filter(it -> it.uid().equals(uid))
        .isPresent();
  }

  /** Notes that an object exists, so the next write reads it although no cache holds it. */
  void noteExists(Address address) {
    if (inCache(address, NeededFields.ANY).isEmpty()) {
      mustRead.add(address);
    }
  }

  /** The known object, if it has the target's UID. */
  Optional<StoredObject> withTargetUid(
      Address address, Target target, Optional<StoredObject> known) {
    Predicate<StoredObject> hasUid =
        object -> target.uid().isEmpty() || object.uid().equals(target.uid());
    // If the cached object has another UID and an older version, the cache lags, so ask the server.
    boolean mayLag =
        known
            .filter(hasUid.negate())
            .filter(other -> other.version() < StoredObject.versionOf(target.resourceVersion()))
            .isPresent();
    return (mayLag ? read(address) : known).filter(hasUid);
  }

  /** A live read, which also brings the caches up to date. */
  Optional<StoredObject> read(Address address) {
    // Looked up before the request, so that a 404 does not remove an object created meanwhile.
    Optional<StoredObject> known = inCache(address, NeededFields.ANY);
    Optional<StoredObject> live;
    try {
      Slice answer =
          fetch(address, ApiRequest.get(address.path(), calls.time(Timing.REQUEST_TIMEOUT)));
      informers.wrote(address.kind(), address.key(), answer.toByteArray());
      live = Optional.of(parse(Selection.all(address.kind()).withManagedFields(), answer));
    } catch (ApiException e) {
      if (!isMissing(e)) {
        throw e;
      }
      known.ifPresent(object -> removeFromCaches(address, object.uid()));
      live = Optional.empty();
    }
    mustRead.remove(address);
    return live;
  }

  /** Sends a PATCH to an object or its subresource. */
  StoredObject patch(Address address, String suffix, String contentType, ObjectNode body) {
    Slice answer =
        send(
            address,
            request("PATCH", address.path() + suffix, body).with("Content-Type", contentType));
    StoredObject object = parse(Selection.all(address.kind()), answer);
    updateCaches(address, object, answer);
    return object;
  }

  /** Sends a DELETE, and returns the object if finalizers keep it. */
  Optional<StoredObject> delete(Address address, String uid, ObjectNode options) {
    Slice answer = send(address, request("DELETE", address.path(), options));
    if (answer.tree().at("/metadata/deletionTimestamp").isMissingNode()) {
      removeFromCaches(address, uid);
      return Optional.empty();
    }
    StoredObject object = parse(Selection.all(address.kind()), answer);
    return updateCaches(address, object, answer) ? Optional.of(object) : Optional.empty();
  }

  private void removeFromCaches(Address address, String uid) {
    informers.deleted(address.kind(), address.key(), uid);
  }

  ApiRequest request(String method, String target, ObjectNode body) {
    return ApiRequest.write(method, target, body, calls.time(Timing.REQUEST_TIMEOUT));
  }

  static boolean isMissing(ApiException failure) {
    return failure.code() == 404 && !failure.reason().equals("NotServed");
  }

  /** Makes a write fail on any other object or version. */
  static ObjectNode guarded(ObjectNode body, String uid, String resourceVersion) {
    ObjectNode copy = body.deepCopy();
    ObjectNode metadata =
        copy.withObjectProperty("metadata").put("resourceVersion", resourceVersion);
    if (!uid.isEmpty()) {
      metadata.put("uid", uid);
    }
    return copy;
  }

  /** The cached object, unless a write may have changed it unseen. */
  Optional<StoredObject> cached(Address address, NeededFields needed) {
    return mustRead.contains(address) ? Optional.empty() : inCache(address, needed);
  }

  /** Returns whether the object still exists. */
  @CanIgnoreReturnValue
  private boolean updateCaches(Address address, StoredObject object, Slice answer) {
    if (object.terminating() && isFullyDeleted(answer.tree())) {
      removeFromCaches(address, object.uid());
      return false;
    }
    informers.wrote(address.kind(), address.key(), answer.toByteArray());
    return true;
  }

  private static boolean isFullyDeleted(JsonNode terminating) {
    return terminating.at("/metadata/finalizers").isEmpty()
        && terminating.at("/spec/finalizers").isEmpty()
        && terminating.at("/metadata/deletionGracePeriodSeconds").asLong(0) == 0;
  }

  /** Sends a write, and notes if its outcome is unknown. */
  @CanIgnoreReturnValue
  Slice send(Address address, ApiRequest request) {
    try {
      return fetch(address, request);
    } catch (ApiException e) {
      if ((e.code() == 0 && !e.reason().equals("NotLeader")) || e.code() >= 500) {
        mustRead.add(address);
      }
      throw address.kind().equals(SECRET) ? withoutValues(address, e) : e;
    }
  }

  private Slice fetch(Address address, ApiRequest request) {
    try {
      return Slice.of(calls.fetch(request));
    } catch (ApiException e) {
      if (e.reason().equals("NotServed")) {
        discovery.refreshSoon();
        throw new ApiException(
            e.code(), e.reason(), "The cluster does not serve " + address.kind(), List.of(), null);
      }
      throw e;
    }
  }

  private StoredObject parse(Selection selection, Slice answer) {
    return new ObjectParser(calls.settings().cluster(), selection).parse(answer);
  }

  /** Validation and admission messages may quote what was sent. */
  private static ApiException withoutValues(Address secret, ApiException failure) {
    int code = failure.code();
    boolean deniedByRbac = code == 403 && ("" + failure.getMessage()).contains("\" cannot ");
    String overQuota = "secrets \"" + secret.key().name() + "\" is forbidden: exceeded quota: ";
    if (code == 0
        || code == 404
        || deniedByRbac
        || ("" + failure.getMessage()).startsWith(overQuota)) {
      return failure;
    }
    List<String> fields = new ArrayList<>(failure.fields());
    UNDECLARED
        .matcher("" + failure.getMessage())
        .results()
        .forEach(found -> fields.add(found.group(1) + ", which is no field of a Secret"));
    String message =
        "%s was refused: %s%s. The server's words are left out, since they may quote a value"
            .formatted(
                secret,
                (code + " " + failure.reason()).strip(),
                fields.isEmpty() ? "" : " at " + String.join(", ", fields));
    return new ApiException(
        code, failure.reason(), message, failure.fields(), failure.retryAfter().orElse(null));
  }
}
