package dev.lull.model;

import java.util.List;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/**
 * An object as the server sent it, immutable. The fields here cost nothing to read. The rest is
 * kept as bytes and decoded by {@link #tree} or {@link #as}, so a reader may change what it gets
 * without harming the cache.
 *
 * <p>Only Lull implements this interface, and may add methods to it.
 */
public interface RawObject {
  /** The type, which is known even for an item of a list. */
  Kind kind();

  /** The cluster, namespace and name. */
  Key key();

  /** The name. */
  String name();

  /** The namespace; empty for a cluster-scoped object. */
  String namespace();

  /** Tells this object from an earlier or later one of the same name. */
  String uid();

  /** Changes with every write. */
  String resourceVersion();

  /** Changes with the spec; 0 for kinds that do not count generations. */
  long generation();

  /** The labels. */
  Map<String, String> labels();

  /** The owner references. */
  List<OwnerReference> owners();

  /** Whether the object is being deleted and waits for finalizers. */
  boolean terminating();

  /** A new JSON tree of the object, with {@code apiVersion} and {@code kind}. */
  ObjectNode tree();

  /**
   * Decodes the object into a record, a client's model class, {@code ObjectNode} or {@code
   * RawObject}. Each call gives a new copy, unless the result is a record in which nothing can be
   * changed, at any depth. Such a record may be shared between calls.
   *
   * @throws IllegalArgumentException if it does not fit the class; the message names the field
   */
  <T> T as(Class<T> type);
}
