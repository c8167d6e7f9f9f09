package dev.lull.agent.command;

import dev.lull.Cluster;
import dev.lull.access.ClusterAccess;
import dev.lull.agent.failure.Failure;
import dev.lull.agent.failure.Failure.Exit;
import dev.lull.agent.hub.Hub;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The {@code --member-context} flag, and a connection to a member with the user's credentials. */
final class MemberContext {
  @Option(
      names = "--member-context",
      paramLabel = "NAME",
      description = "A context of that kubeconfig, in place of its current one.")
  String name = "";

  Cluster open(Hub hub, Path file) {
    Cluster member =
        hub.cluster().connect("member", new ClusterAccess.KubeconfigFiles(List.of(file), name));
    Optional<String> failure = member.refreshApis().failure();
    if (failure.isPresent()) {
      throw new Failure(Exit.UNREACHABLE, "Cannot reach the member: %s", failure.get());
    }
    return member;
  }
}
