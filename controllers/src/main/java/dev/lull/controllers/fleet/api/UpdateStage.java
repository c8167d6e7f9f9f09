package dev.lull.controllers.fleet.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.lull.model.LabelSelector;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One stage of a staged update strategy.
 *
 * @param labelSelector null selects no member
 * @param sortingLabelKey empty if the members go by name
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record UpdateStage(
    String name,
    @Nullable LabelSelector labelSelector,
    String sortingLabelKey,
    CountOrPercent maxConcurrency,
    List<Task> beforeStageTasks,
    List<Task> afterStageTasks) {
  public UpdateStage {
    sortingLabelKey = Defaults.text(sortingLabelKey);
    maxConcurrency = requireNonNullElse(maxConcurrency, new CountOrPercent(1, false));
    beforeStageTasks = Defaults.list(beforeStageTasks);
    afterStageTasks = Defaults.list(afterStageTasks);
  }

  /** Whether a member with these labels belongs to it. */
  public boolean selects(Map<String, String> labels) {
    return labelSelector != null && labelSelector.matches(labels);
  }

  /** How many of its members may be updated together. A percentage is rounded down. */
  public int concurrency(int members) {
    int amount = maxConcurrency.amount();
    return Math.max(1, maxConcurrency.percent() ? amount * members / 100 : amount);
  }

  /** Whether someone must approve before it, or else after it. */
  public boolean needsApproval(boolean before) {
    return (before ? beforeStageTasks : afterStageTasks)
        .stream().anyMatch(task -> task.type() == TaskType.Approval);
  }

  /** How long the rollout waits once its members are updated. */
  public Duration waitTime() {
    return afterStageTasks.stream().map(Task::duration).reduce(Duration.ZERO, Duration::plus);
  }

  /**
   * Something that must happen before the rollout goes on.
   *
   * @param waitTime as Go writes a duration, such as {@code 1h30m}; empty for an approval
   */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record Task(TaskType type, String waitTime) {
    private static final Pattern PART = Pattern.compile("([0-9.]+)([hms])");
    private static final Map<String, Integer> MILLIS =
        Map.of("h", 3_600_000, "m", 60_000, "s", 1_000);

    public Task {
      waitTime = Defaults.text(waitTime);
    }

    Duration duration() {
      return Duration.ofMillis(
          PART.matcher(waitTime)
              .results()
              .mapToLong(
                  part ->
                      Math.round(
                          Double.parseDouble(part.group(1))
                              * requireNonNull(MILLIS.get(part.group(2)))))
              .sum());
    }
  }

  /** What a task waits for. */
  public enum TaskType {
    TimedWait,
    Approval
  }
}
