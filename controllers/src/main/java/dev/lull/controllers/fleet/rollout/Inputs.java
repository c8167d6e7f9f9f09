package dev.lull.controllers.fleet.rollout;

import static java.util.Objects.requireNonNull;

import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.PlacementSpec;
import dev.lull.controllers.fleet.api.Strategy;
import dev.lull.controllers.fleet.api.UpdateStage;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.Contents;
import dev.lull.controllers.fleet.model.Controls;
import dev.lull.controllers.fleet.model.Member;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Proposal;
import dev.lull.controllers.fleet.model.Reports;
import dev.lull.controllers.fleet.model.Revision;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.controllers.fleet.schedule.Candidate;
import dev.lull.controllers.fleet.schedule.StageMembers;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Everything that a decision rests on.
 *
 * @param proposal empty while the hub's caches sync
 * @param members every MemberCluster that is not being deleted, by name
 */
public record Inputs(
    Placement placement,
    PlacementRecord record,
    Optional<Proposal> proposal,
    Contents contents,
    Map<String, Member> members,
    Reports reports,
    Controls controls,
    Instant now) {

  PlacementSpec spec() {
    return placement.spec();
  }

  Strategy.RollingUpdate limits() {
    return spec().strategy().rollingUpdate();
  }

  Duration grace() {
    return Duration.ofSeconds(limits().unreachableGraceSeconds());
  }

  /** Whether the grace period that began then is over. */
  boolean isPastGrace(Instant since) {
    return !now.isBefore(since.plus(grace()));
  }

  /** The hub's own content needs no stored copy, so it also stands in for a damaged one. */
  Optional<Content> content(Revision revision) {
    return proposal
        .map(Proposal::content)
        .filter(content -> content.digest().equals(revision.digest()))
        .or(() -> contents.of(revision));
  }

  /** Whether a member cannot take part, or has been silent for so long that it is left out. */
  boolean isLost(MemberState state) {
    return !state.assignment().admitted()
        || state.silentSince().filter(this::isPastGrace).isPresent();
  }

  Candidate candidate(String member) {
    return requireNonNull(members.get(member)).candidate();
  }

  StageMembers stageMembers(List<UpdateStage> stages, PlacementRecord of) {
    return StageMembers.of(stages, of.picks().members().stream().map(this::candidate).toList());
  }

  List<MemberState> states(PlacementRecord of) {
    return MemberStates.of(spec(), Work.Goal.PLACE, of, this::content, members, reports);
  }
}
