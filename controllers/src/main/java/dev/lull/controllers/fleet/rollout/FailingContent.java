package dev.lull.controllers.fleet.rollout;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.Problem;
import dev.lull.controllers.fleet.model.Rendering;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The objects that, with exactly their present content, are unavailable on some member and
 * available on none. No trial need be left to say so: a member's failure may have grown old while
 * nobody else was to get that content.
 */
final class FailingContent {
  private final SetMultimap<String, String> failingOn = LinkedHashMultimap.create();
  private final Map<Rendering, Set<String>> within = new HashMap<>();

  FailingContent(List<MemberState> states) {
    for (MemberState state : states) {
      state.problems().orElse(Set.of()).stream()
          .filter(problem -> problem.type() == Problem.Type.UNAVAILABLE)
          .forEach(problem -> failingOn.put(problem.content(), state.name()));
    }
    Set<String> working = new HashSet<>();
    for (MemberState state : failingOn.isEmpty() ? List.<MemberState>of() : states) {
      state
          .problems()
          .ifPresent(
              problems ->
                  working.addAll(
                      Sets.difference(
                          within(state.work().wanted()),
                          problems.stream().map(Problem::content).collect(Collectors.toSet()))));
    }
    failingOn.keySet().removeAll(working);
  }

  private Set<String> within(Rendering rendering) {
    return within.computeIfAbsent(
        rendering,
        any ->
            rendering.objects().stream()
                .map(item -> Problem.contentOf(item.digest()))
                .filter(failingOn::containsKey)
                .collect(Collectors.toSet()));
  }

  /** The members that something fails on which this one lacks, and would get with these objects. */
  List<String> witnesses(MemberState state, Rendering coming) {
    if (failingOn.isEmpty()
        || state.work().rendering().isEmpty()
        || state.work().onlyReportsDiff()) {
      return List.of();
    }
    return Sets.difference(within(coming), within(state.work().wanted())).stream()
        .flatMap(content -> failingOn.get(content).stream())
        .toList();
  }
}
