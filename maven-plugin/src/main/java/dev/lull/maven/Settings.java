package dev.lull.maven;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The goal's parameters, which {@link ManifestsMojo} describes, as they pass to the generator's
 * JVM. A string that was not set is empty.
 */
record Settings(
    String classes,
    String output,
    String patches,
    String operator,
    String name,
    String image,
    String namespace,
    boolean createNamespace,
    List<String> watchNamespaces,
    int replicas,
    Map<String, String> env,
    List<String> crds,
    List<String> ignoredControllers) {
  static final String POD_NAMESPACE = "POD_NAMESPACE";
  static final String WATCH_NAMESPACES = "WATCH_NAMESPACES";

  /** What the Pod will have, and so what the project's code sees while rights are derived. */
  Map<String, String> environment() {
    Map<String, String> all = new TreeMap<>(env);
    all.put(WATCH_NAMESPACES, String.join(",", watchNamespaces));
    if (!namespace.isEmpty()) {
      all.put(POD_NAMESPACE, namespace);
    }
    return all;
  }
}
