package dev.lull.access;

import java.nio.file.Path;
import java.util.List;

/** Where a cluster's address and credentials come from. Nothing is read until it is connected. */
public sealed interface ClusterAccess {
  /** What kubectl would use: {@code KUBECONFIG}, else {@code ~/.kube/config}, else in-cluster. */
  static ClusterAccess standard() {
    return standard("");
  }

  /** As {@link #standard()}, with this context in place of the current one. */
  static ClusterAccess standard(String context) {
    return new KubeconfigFiles(List.of(), context);
  }

  /** The current context of one kubeconfig file. */
  static ClusterAccess kubeconfig(Path file) {
    return new KubeconfigFiles(List.of(file), "");
  }

  /**
   * Kubeconfig files, merged as kubectl merges them.
   *
   * @param files empty for the search of {@link #standard()}
   * @param context empty for the current context
   */
  record KubeconfigFiles(List<Path> files, String context) implements ClusterAccess {
    /** Copies the list. */
    public KubeconfigFiles {
      files = List.copyOf(files);
    }
  }

  /**
   * The current context of a kubeconfig in memory. It is trusted like a file: it can run programs
   * and read local files, so check one from elsewhere first.
   */
  record KubeconfigText(String yaml) implements ClusterAccess {
    @Override
    public String toString() {
      return "a kubeconfig in memory";
    }
  }

  /** The ServiceAccount of the Pod that this JVM runs in. */
  record InCluster() implements ClusterAccess {}

  /**
   * A client that the application already has, and that Lull does not close.
   *
   * @param client client-java's {@code ApiClient} or fabric8's {@code KubernetesClient}
   */
  record ExistingClient(Object client) implements ClusterAccess {
    @Override
    public String toString() {
      return "the application's " + client.getClass().getSimpleName();
    }
  }
}
