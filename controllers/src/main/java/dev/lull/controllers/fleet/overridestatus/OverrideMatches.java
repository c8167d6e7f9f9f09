package dev.lull.controllers.fleet.overridestatus;

import com.google.common.base.Strings;
import dev.lull.controllers.fleet.api.ClusterResourceOverride;
import dev.lull.controllers.fleet.api.OverridePolicy;
import dev.lull.controllers.fleet.api.OverrideStatus;
import dev.lull.controllers.fleet.api.StatusText;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.override.OverrideException;
import dev.lull.controllers.fleet.override.Overrides;
import dev.lull.controllers.fleet.override.Variant;
import dev.lull.model.Condition;
import dev.lull.model.Key;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Works out an override's status from what the placements hold. It does no I/O. */
final class OverrideMatches {
  private static final String ACCEPTED = "Accepted";
  private static final int MOST_LISTED = 20;
  private static final int MOST_FAILURES = 10;

  private OverrideMatches() {}

  static OverrideStatus status(
      OverridePolicy override, Collection<PlacedContents.Placed> placements) {
    List<OverrideStatus.Match> matches =
        placements.stream()
            .flatMap(placed -> match(override, placed).stream())
            .sorted(
                Comparator.<OverrideStatus.Match, Boolean>comparing(
                        match -> match.failures().isEmpty())
                    .thenComparing(OverrideStatus.Match::namespace)
                    .thenComparing(OverrideStatus.Match::name))
            .toList();
    long generation = override.metadata().generation();
    return new OverrideStatus(
        generation,
        List.of(accepted(override, matches).atGeneration(generation)),
        matches.stream().mapToInt(OverrideStatus.Match::objectTotal).sum(),
        matches.stream().limit(MOST_LISTED).toList());
  }

  private static Condition accepted(OverridePolicy override, List<OverrideStatus.Match> matches) {
    if (matches.isEmpty()) {
      boolean nameAlone =
          override instanceof ClusterResourceOverride
              && override.targets().stream()
                  .anyMatch(target -> target.namespace().isEmpty() && !target.name().isEmpty());
      boolean policies =
          !(override instanceof ClusterResourceOverride)
              && override.targets().stream().anyMatch(Overrides::selectsPolicies);
      return Condition.of(
          ACCEPTED,
          false,
          "NoMatch",
          (override.placement() == null
                  ? "No placement has an"
                  : "The placement that it names has no")
              + " object that it selects"
              + (nameAlone ? "; to name a namespaced object, give its namespace too" : "")
              + (policies
                  ? "; only a ClusterResourceOverride changes the quotas and policies of a ClusterResourcePlacement"
                  : ""));
    }
    List<OverrideStatus.Failure> failures = matches.get(0).failures();
    if (!failures.isEmpty()) {
      OverrideStatus.Failure first = failures.get(0);
      return Condition.of(
          ACCEPTED,
          false,
          "OverrideFailed",
          "For member " + first.clusterName() + ": " + first.message());
    }
    return matches.stream().allMatch(match -> match.members() == 0)
        ? Condition.of(
            ACCEPTED,
            false,
            "NoMember",
            "No rule's clusterSelector selects a member that gets its objects")
        : Condition.of(ACCEPTED, true, "Matched", "");
  }

  private static Optional<OverrideStatus.Match> match(
      OverridePolicy override, PlacedContents.Placed placed) {
    Content content = placed.content();
    String home = override.metadata().namespace();
    if (!home.isEmpty() && !content.footprint().namespaces().contains(home)) {
      return Optional.empty();
    }
    // The placement may not have read this state of the override yet.
    return Content.overridesFor(placed.placement(), List.of(override), content.objects())
        .sources()
        .stream()
        .findFirst()
        .map(source -> match(source, placed));
  }

  private static OverrideStatus.Match match(Overrides.Source source, PlacedContents.Placed placed) {
    Overrides all = placed.content().overrides().with(source);
    List<Item> covered =
        placed.content().objects().stream().filter(item -> source.covers(item.id())).toList();
    Map<Variant, Optional<OverrideException>> outcomes = new HashMap<>();
    List<OverrideStatus.Failure> failures = new ArrayList<>();
    int members = 0;
    for (Map.Entry<String, Map<String, String>> member : placed.labelsByMember().entrySet()) {
      Variant variant = all.variantFor(member.getKey(), member.getValue());
      if (variant.steps().stream().anyMatch(step -> step.source().isSameOverride(source))) {
        members++;
        if (failures.size() < MOST_FAILURES) {
          outcomes
              .computeIfAbsent(variant, any -> firstFailure(source, variant, covered))
              .ifPresent(
                  failure ->
                      failures.add(
                          new OverrideStatus.Failure(
                              member.getKey(),
                              failure.object(),
                              StatusText.abbreviate(Strings.nullToEmpty(failure.getMessage())))));
        }
      }
    }
    Key key = placed.placement().key();
    return new OverrideStatus.Match(
        key.namespace(),
        key.name(),
        covered.stream().limit(MOST_LISTED).map(Item::id).toList(),
        covered.size(),
        members,
        failures);
  }

  private static Optional<OverrideException> firstFailure(
      Overrides.Source source, Variant variant, List<Item> covered) {
    for (Item item : covered) {
      try {
        Optional<ObjectNode> unused = variant.render(item.tree());
      } catch (OverrideException e) {
        if (e.source().isSameOverride(source)) {
          return Optional.of(e);
        }
      }
    }
    return Optional.empty();
  }
}
