package dev.lull.controllers.fleet.rollout;

import com.google.common.collect.Sets;
import dev.lull.controllers.fleet.api.ApplyStrategy;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.PlacementSpec;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.kinds.ApplyOrder;
import dev.lull.controllers.fleet.model.Baseline;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.Hold;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Proposal;
import dev.lull.controllers.fleet.model.Revision;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Makes a revision of the hub's content, unless that is unfinished or looks like an accident. */
final class Revisions {
  private Revisions() {}

  record Result(PlacementRecord record, Intake intake) {}

  static Result accept(
      Inputs in, PlacementRecord stored, Proposal proposal, FleetSettings.Limits limits) {
    PlacementRecord record = UndoneContent.confirmed(in.placement(), Undos.requested(in, stored));
    Content content = proposal.content();
    ApplyStrategy applyStrategy = in.spec().strategy().applyStrategy();
    if (!proposal.usable()) {
      return new Result(record, new Intake.Incomplete());
    }
    Optional<String> excess = content.excess(limits);
    if (excess.isPresent()) {
      return new Result(record, new Intake.TooLarge(excess.get()));
    }
    Baseline baseline =
        new Baseline(
            in.spec().selectorsDigest(),
            emptySelectors(in.spec(), proposal),
            record.baseline().emptyTerms(),
            proposal.containers());
    if (record.newest().filter(it -> it.has(content.digest(), applyStrategy)).isPresent()) {
      return new Result(
          record.with(baseline).with(record.release().withUndo(null)), new Intake.Current());
    }
    if (record.ofHub().filter(it -> it.has(content.digest(), applyStrategy)).isPresent()) {
      return new Result(record.with(baseline), new Intake.Current());
    }
    Optional<Hold> hold =
        UndoneContent.hold(in.placement(), record, in::content, content)
            // The rest of a burst may be the fix.
            .filter(any -> proposal.settled())
            .or(() -> typo(in, record, content, baseline));
    if (hold.isPresent()) {
      return new Result(record, new Intake.Held(hold.get()));
    }
    if (!proposal.settled() && record.newest().isPresent()) {
      return new Result(record, new Intake.Pending());
    }
    long last = record.newest().map(Revision::number).orElse(in.placement().status().revision());
    return new Result(
        record
            .with(
                Revision.of(last + 1, content, applyStrategy, in.now()),
                content,
                proposal.released())
            .with(record.release().withUndo(null))
            .with(baseline),
        new Intake.Current());
  }

  private static Set<String> emptySelectors(PlacementSpec spec, Proposal proposal) {
    return proposal.problems().stream()
        .map(problem -> spec.resourceSelectors().get(problem.index()).toString())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Dropping objects is available at once, so no budget would keep a typo from the whole fleet. */
  private static Optional<Hold> typo(
      Inputs in, PlacementRecord record, Content content, Baseline next) {
    Baseline before = record.baseline();
    Set<String> newlyEmpty = Sets.difference(next.emptySelectors(), before.emptySelectors());
    boolean edited = !before.selectors().isEmpty() && !before.selectors().equals(next.selectors());
    if (!edited || newlyEmpty.isEmpty() || !drops(in, record, content)) {
      return Optional.empty();
    }
    Hold hold =
        Hold.of(
            Hold.Cause.EMPTY_SELECTOR,
            List.copyOf(newlyEmpty),
            next.selectors(),
            in.placement().metadata().generation());
    return Optional.of(hold).filter(it -> !it.token().equals(in.placement().confirmation()));
  }

  private static boolean drops(Inputs in, PlacementRecord record, Content content) {
    Set<ObjectId> kept = new TreeSet<>(ApplyOrder.APPLY);
    content.objects().forEach(item -> kept.add(item.id()));
    return record
        .ofHub()
        .flatMap(in::content)
        .map(last -> last.objects().stream().anyMatch(item -> !kept.contains(item.id())))
        .orElse(true);
  }
}
