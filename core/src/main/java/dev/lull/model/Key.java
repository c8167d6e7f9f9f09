package dev.lull.model;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * Names one object of a known kind.
 *
 * @param cluster the name under which its cluster was connected; empty for the manager's own
 * @param namespace empty for a cluster-scoped object
 * @param name the object's name
 */
public record Key(String cluster, String namespace, String name) {
  /** Refuses null parts. */
  public Key {
    requireNonNull(cluster, "cluster");
    requireNonNull(namespace, "namespace");
    requireNonNull(name, "name");
  }

  /** A cluster-scoped object in the manager's own cluster. */
  public static Key of(String name) {
    return new Key("", "", name);
  }

  /** A namespaced object in the manager's own cluster. */
  public static Key of(String namespace, String name) {
    return new Key("", namespace, name);
  }

  /** The same namespace and name in another cluster. */
  public Key in(String otherCluster) {
    return new Key(otherCluster, namespace, name);
  }

  // Written out, since a record's own are slow until compiled, and every cached object needs them.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Key key
        && name.equals(key.name)
        && namespace.equals(key.namespace)
        && cluster.equals(key.cluster);
  }

  @Override
  public int hashCode() {
    return (cluster.hashCode() * 31 + namespace.hashCode()) * 31 + name.hashCode();
  }

  @Override
  public String toString() {
    String path = namespace.isEmpty() ? name : namespace + "/" + name;
    return cluster.isEmpty() ? path : path + "@" + cluster;
  }
}
