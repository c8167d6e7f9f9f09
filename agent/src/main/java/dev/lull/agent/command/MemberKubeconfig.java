package dev.lull.agent.command;

import dev.lull.Cluster;
import dev.lull.access.ClusterAccess;
import dev.lull.agent.failure.Failure;
import dev.lull.agent.failure.Failure.Exit;
import dev.lull.agent.hub.Hub;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Connects to a member with the user's own credentials. */
final class MemberKubeconfig {
  private MemberKubeconfig() {}

  static Cluster open(Hub hub, Path file, String context) {
    Cluster member =
        hub.cluster().connect("member", new ClusterAccess.KubeconfigFiles(List.of(file), context));
    Optional<String> failure = member.refreshApis().failure();
    if (failure.isPresent()) {
      throw new Failure(Exit.UNREACHABLE, "Cannot reach the member: %s", failure.get());
    }
    return member;
  }
}
