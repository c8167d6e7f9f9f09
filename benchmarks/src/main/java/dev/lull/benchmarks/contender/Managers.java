package dev.lull.benchmarks.contender;

import dev.lull.Manager;
import dev.lull.access.ClusterAccess;
import java.nio.file.Path;

/** The only two settings that any of Lull's programs here is given. */
final class Managers {
  private Managers() {}

  static Manager.Builder builder(String kubeconfig, String backend) {
    return Manager.builder().backend(backend).access(ClusterAccess.kubeconfig(Path.of(kubeconfig)));
  }
}
