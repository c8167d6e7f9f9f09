package dev.lull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.access.ClusterAccess;
import dev.lull.discovery.ApiCatalog;
import dev.lull.discovery.DiscoverySource;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import java.time.InstantSource;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One cluster, as one controller may use it. Safe to keep, and to call from any thread.
 *
 * <p>Where a method takes an object, that is a record, a client's model class, an {@code
 * ObjectNode} or a {@link RawObject}, and a result has the same class. A refused or failed request
 * throws {@link dev.lull.model.ApiException}, as does a write by a replica that does not lead.
 *
 * <p>In the manager's own cluster a controller may touch only what it has declared.
 */
public interface Cluster extends AutoCloseable {
  /** The name under which it was connected; empty for the manager's own. */
  String name();

  /** The manager's clock. Read the time of day here, so that a test can set it. */
  InstantSource clock();

  /**
   * Server-side apply, sent only if the intent has changed since it was last applied or another
   * writer has taken one of its fields. It compares with a cache that covers the object, or else
   * with a live read. An intent with {@code metadata.uid} or {@code resourceVersion} fails with 409
   * on any other object or version.
   *
   * @return the live object; from a cache that keeps part of it, that part
   * @throws IllegalArgumentException if the intent was read from a source that keeps only part of
   *     each object
   */
  @CanIgnoreReturnValue
  <U> U apply(U intent, ApplyOption... options);

  /**
   * Whether {@link #apply} would skip this intent, given this live object. Sends nothing, so it may
   * be false for a Secret whose values the live object lacks.
   */
  boolean isApplied(Object intent, RawObject live);

  /**
   * A JSON merge patch, sent only if it changes the target. It fails with 409 if the target has
   * been changed or replaced since it was read.
   */
  @CanIgnoreReturnValue
  <U> U patch(U target, JsonNode mergePatch);

  /**
   * Deletes an object that was read earlier, with its dependents in the background. Fails with 409
   * if it has been changed since, and does nothing if it is gone, replaced or already terminating.
   * Refused while one of the controller's declared caches is not current, and in a reconcile whose
   * lists left out an object that does not fit its class.
   */
  void delete(Object target);

  /** As {@link #delete}, but its dependents stay, and lose their reference to it. */
  void deleteKeepingDependents(Object target);

  /**
   * As {@link #delete}, for a Pod, but within its disruption budgets.
   *
   * @return false if the server says to try later, as when a budget is used up
   */
  boolean evict(Object pod);

  /**
   * Sets the replicas through the {@code scale} subresource, if they differ. Fails with 409 if the
   * target has been changed or replaced since it was read.
   *
   * @return whether they were changed
   */
  @CanIgnoreReturnValue
  boolean scale(Object target, int replicas);

  /** Another subresource of an object, such as {@code approval}. Sends nothing yet. */
  Subresource subresource(Object target, String name);

  /**
   * Writes a status, if it differs. A field that the status's class declares and leaves null is
   * cleared, and other fields stay; in an {@code ObjectNode}, an explicit null clears. {@code
   * conditions} are merged by type, and one that has only its type is {@link
   * dev.lull.model.Condition#removed removed}. Does nothing if the target is gone or replaced.
   *
   * @return whether the stored status changed
   */
  @CanIgnoreReturnValue
  boolean status(Object target, Object status);

  /** Raises a Normal Event. Repeats and floods are dropped, and a failure is only logged. */
  void event(Object about, String reason, String message);

  /** As {@link #event}, but a Warning. */
  void warning(Object about, String reason, String message);

  /** Asks the server for one whole object, for the rare read that must not be stale. */
  Optional<RawObject> getLive(Kind kind, Key key);

  /** As {@link #getLive(Kind, Key)}, decoded. */
  default <U> Optional<U> getLive(Class<U> type, Key key) {
    return getLive(Source.of(type).kind(), key).map(object -> object.as(type));
  }

  /** Sends a TokenRequest for a ServiceAccount and returns its status. Standby replicas may. */
  ObjectNode requestToken(Key serviceAccount, ObjectNode spec);

  /**
   * Starts caching a source, without waiting for it to sync. Calling it again with the same owner
   * and an equally narrow source changes nothing: the first listener and indexes stay.
   *
   * @param owner any name that tells this use of the source from the controller's other uses
   */
  @CanIgnoreReturnValue
  <U> Cache<U> watch(String owner, Source<U> source, Listener listener);

  /** Undoes {@link #watch}, without blocking. The informer stops when its last user is gone. */
  void unwatch(String owner, Source<?> source);

  /**
   * Starts a queue of the controller's own, which runs while this replica leads and ends with this
   * cluster. Asking for an open loop's name again returns that loop.
   */
  Loop loop(String name, int workers, Loop.Task task);

  /** What the cluster serves, as far as is known. Sends nothing. */
  ApiCatalog apis();

  /** Fetches discovery now, at a bounded rate. A failure shows in the catalog, as stale. */
  @CanIgnoreReturnValue
  ApiCatalog refreshApis();

  /**
   * Keeps {@link #apis} current by watching CRDs and APIServices, and runs the listener after each
   * change to it. Calling it again with the same owner changes nothing.
   */
  void followApis(String owner, Runnable listener);

  /** Asks the server for its version, such as {@code v1.34.3}. */
  String serverVersion();

  /** Opens another server for its discovery documents alone. It closes with this cluster. */
  DiscoverySource discoverAt(ClusterAccess access);

  /**
   * Adds a cluster, without sending a request. It has its own connection, request limit and caches,
   * and closes with the manager at the latest.
   *
   * @param name unique among the open clusters; it appears in keys and metrics
   * @throws IllegalArgumentException if the name is taken or the kubeconfig is unusable
   */
  Cluster connect(String name, ClusterAccess access);

  /** Runs a controller against this cluster until it closes. An instance serves one cluster. */
  void run(Controller<?> controller);

  /**
   * Removes a cluster that was {@link #connect connected}, and waits until its watches, loops and
   * controllers have ended. So hold no lock that they need.
   */
  @Override
  void close();
}
