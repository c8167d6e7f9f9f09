package dev.lull.agent.command;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import dev.lull.Cluster;
import dev.lull.agent.config.Configuration;
import dev.lull.agent.hub.Hub;
import dev.lull.agent.membership.Leaving;
import dev.lull.agent.membership.Registration;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "leave",
    description = "Undoes a join, and asks whether the placed objects stay on the member.",
    footer = {
      "",
      "Examples:",
      "  lull leave east --objects keep",
      "  lull leave east --force   # the cluster no longer exists"
    })
final class LeaveCommand extends Subcommand {
  /** The values of {@code --objects}, in lower case as they are typed. */
  enum ObjectsPolicy {
    keep,
    delete
  }

  @Parameters(paramLabel = "NAME", description = "The member's name.")
  String name = "";

  @Option(
      names = "--objects",
      paramLabel = "keep|delete",
      description =
          "Answers the question. Namespaces, CRDs, volumes and adopted objects stay either way.")
  @Nullable ObjectsPolicy objects;

  @Option(
      names = "--member-kubeconfig",
      paramLabel = "FILE",
      description =
          "Reaches the member with this, in place of the stored kubeconfig. Without it, a member that pulls keeps its agent and Lull's marks.")
  @Nullable Path memberKubeconfig;

  @Mixin final MemberContext memberContext = new MemberContext();

  @Option(
      names = "--member-namespace",
      paramLabel = "NS",
      description = "The namespace of a pulling member's agent, if the hub has forgotten it.")
  @Nullable String memberNamespace;

  @Option(
      names = "--force",
      description = "Removes the member from the hub only, without contacting it.")
  boolean force;

  @Mixin final Output output = new Output();

  /** What {@code -o} prints. */
  record Result(String member) {}

  LeaveCommand() {
    super(HUB_AND_FLEET);
  }

  @Override
  void run(Configuration configuration, Console console) throws IOException, InterruptedException {
    checkArgument(
        !force || objects != ObjectsPolicy.delete,
        "--force does not contact the member, so it cannot delete");
    checkArgument(
        force || objects != null || console.terminal(),
        "Say whether the placed objects stay on %s: --objects keep, or --objects delete",
        name);
    Console progress = output.progress(console);
    try (Hub hub = Hub.ofFleet(configuration)) {
      Leaving leaving =
          new Leaving(
              new Registration(
                  hub, configuration.fleet(), name, Optional.ofNullable(memberNamespace)),
              line -> progress.say("%s", line));
      if (force || memberKubeconfig == null) {
        leaving.checkIsMember();
      }
      if (force || (memberKubeconfig == null && leaving.pulls())) {
        checkArgument(
            objects != ObjectsPolicy.delete,
            "%s pulls, so the hub cannot reach it; to delete its objects, give --member-kubeconfig",
            name);
        leaving.forget();
      } else if (memberKubeconfig == null) {
        leaving.leave(leaving.connect(), /* asAgent= */ true, deletes(console));
      } else {
        Cluster member = memberContext.open(hub, memberKubeconfig);
        leaving.checkIdentity(member);
        leaving.leave(member, /* asAgent= */ false, deletes(console));
      }
      progress.say("%s has left", name);
      output.printResult(console, new Result(name));
    }
  }

  private boolean deletes(Console console) throws IOException {
    String answer =
        objects != null
            ? objects.name()
            : console.ask("Keep or delete the objects placed on " + name + "? [keep/delete]");
    checkArgument(answer.matches("(?i)keep|delete"), "Nothing was changed: answer keep or delete");
    return Ascii.equalsIgnoreCase(answer, "delete");
  }
}
