package dev.lull.controllers.fleet.rollout;

import static java.util.Objects.requireNonNull;

import dev.lull.controllers.fleet.model.Assignment;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.Desired;
import dev.lull.controllers.fleet.model.Member;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Rendering;
import dev.lull.controllers.fleet.model.Revision;
import java.util.Map;
import java.util.Optional;

/** A revision that can be read, and what it makes for each member as that is labelled now. */
record Target(
    PlacementRecord record, Revision revision, Content content, Map<String, Member> members) {

  static Optional<Target> of(Inputs in, PlacementRecord record, long number) {
    return record
        .revision(number)
        .flatMap(
            revision ->
                in.content(revision)
                    .map(content -> new Target(record, revision, content, in.members())));
  }

  long number() {
    return revision.number();
  }

  Desired desiredFor(String member) {
    return Desired.of(number(), content, member, labels(member));
  }

  Rendering renderFor(String member) {
    return content.renderFor(member, labels(member));
  }

  private Map<String, String> labels(String member) {
    return requireNonNull(members.get(member)).candidate().labels();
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
