package dev.lull.reliability.oracle;

import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Where an object is. The namespace is empty for a kind that has none. */
public record Address(String cluster, String kind, String namespace, String name) {
  static final String NAMESPACE = "Namespace";
  public static final String DEFINITION = "CustomResourceDefinition";
  static final String RESTORE = "Restore";
  static final String ROOT_CA = "kube-root-ca.crt";

  private static final Set<String> GENERATED =
      Set.of("Pod", "ReplicaSet", "Endpoints", "EndpointSlice", "ServiceAccount");

  public static Address of(String cluster, JsonNode object) {
    return new Address(
        cluster,
        object.path("kind").asString(""),
        object.at("/metadata/namespace").asString(""),
        object.at("/metadata/name").asString(""));
  }

  /** The same object on another cluster. */
  public Address on(String otherCluster) {
    return new Address(otherCluster, kind, namespace, name);
  }

  Address ofNamespace() {
    return new Address(cluster, NAMESPACE, "", namespace);
  }

  boolean isOnHub() {
    return cluster.equals(World.HUB);
  }

  public boolean isPlacement() {
    return kind.endsWith("ResourcePlacement");
  }

  /** Whether, in a chaos run, only Kubernetes' controllers make such an object. */
  public boolean isGenerated() {
    return GENERATED.contains(kind) || name.equals(ROOT_CA);
  }

  /** Whether it is that of {@link Change#restore}. */
  public boolean isRestore() {
    return kind.equals(RESTORE);
  }

  boolean isOverride() {
    return kind.endsWith("ResourceOverride");
  }

  /** Whether deleting it deletes other objects. */
  boolean isContainer() {
    return kind.equals(NAMESPACE) || kind.equals(DEFINITION);
  }

  @Override
  public String toString() {
    return "%s %s%s on %s"
        .formatted(kind, namespace.isEmpty() ? "" : namespace + "/", name, cluster);
  }
}
