package dev.lull.controllers.fleet.rollout;

import dev.lull.controllers.fleet.model.Assignment;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.Desired;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Rendering;
import dev.lull.controllers.fleet.model.Revision;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A revision that can be read, and what it makes for each member as that is labelled now. */
record Target(
    Inputs in, PlacementRecord record, Revision revision, Content content, ReplicaShares shares) {

  static Optional<Target> of(Inputs in, PlacementRecord record, long number) {
    return record
        .revision(number)
        .flatMap(
            revision ->
                in.content(revision)
                    .map(
                        content ->
                            new Target(
                                in,
                                record,
                                revision,
                                content,
                                ReplicaShares.of(in, record, content))));
  }

  /** With the replicas that members may be given now, which are not yet the final ones. */
  Target during(List<MemberState> states) {
    return new Target(in, record, revision, content, shares.during(in, states));
  }

  long number() {
    return revision.number();
  }

  Desired desiredFor(String member) {
    return Desired.of(number(), content, member, labels(member), shares.of(member));
  }

  Rendering renderFor(String member) {
    return content.renderFor(member, labels(member), shares.of(member));
  }

  private Map<String, String> labels(String member) {
    return in.candidate(member).labels();
  }

  /** Whether giving the member this revision would change nothing there. */
  boolean isHeld(String member, Assignment held) {
    return held.desired().digest().equals(renderFor(member).digest())
        && record
            .revision(held.revision())
            .filter(own -> own.applyStrategy().equals(revision.applyStrategy()))
            .isPresent();
  }
}
