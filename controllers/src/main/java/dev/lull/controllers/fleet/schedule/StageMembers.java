package dev.lull.controllers.fleet.schedule;

import com.google.common.primitives.Longs;
import dev.lull.controllers.fleet.api.UpdateStage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Which picked member is in which stage. One that several stages select is in the first.
 *
 * @param byStage for each stage, its members in order
 * @param unstaged those that no stage selects
 * @param flaws what a stricter reading objects to: overlaps, and sorting labels that are no numbers
 */
public record StageMembers(List<List<String>> byStage, List<String> unstaged, List<String> flaws) {

  /** Sorts these members into stages, by their labels as they are now. */
  public static StageMembers of(List<UpdateStage> stages, Collection<Candidate> members) {
    Map<String, String> stageOf = new HashMap<>();
    List<List<String>> byStage = new ArrayList<>();
    List<String> flaws = new ArrayList<>();
    for (UpdateStage stage : stages) {
      List<Candidate> own = new ArrayList<>();
      for (Candidate member : members) {
        if (!stage.selects(member.labels())) {
          continue;
        }
        String earlier = stageOf.putIfAbsent(member.name(), stage.name());
        if (earlier != null) {
          flaws.add(
              "member %s is in the stages %s and %s"
                  .formatted(member.name(), earlier, stage.name()));
          continue;
        }
        own.add(member);
        if (!stage.sortingLabelKey().isEmpty() && rank(stage, member).isEmpty()) {
          flaws.add(
              "member %s has no whole number in its label %s"
                  .formatted(member.name(), stage.sortingLabelKey()));
        }
      }
      own.sort(
          Comparator.<Candidate>comparingLong(member -> rank(stage, member).orElse(Long.MAX_VALUE))
              .thenComparing(Candidate::name));
      byStage.add(own.stream().map(Candidate::name).toList());
    }
    List<String> unstaged =
        members.stream()
            .map(Candidate::name)
            .filter(name -> !stageOf.containsKey(name))
            .sorted()
            .toList();
    return new StageMembers(byStage, unstaged, flaws);
  }

  private static Optional<Long> rank(UpdateStage stage, Candidate member) {
    return Optional.ofNullable(member.labels().get(stage.sortingLabelKey())).map(Longs::tryParse);
  }
}
