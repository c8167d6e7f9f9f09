package dev.lull.controllers.fleet.rollout;

import dev.lull.controllers.fleet.api.UpdateStage;
import dev.lull.controllers.fleet.model.StagedRun;
import java.time.Instant;
import java.util.List;

/** What has become of an update run that is not over. */
public sealed interface RunState {
  /** The hub's content is still being read or edited, so the latest revision is not known. */
  record Pending() implements RunState {}

  /**
   * It cannot be initialized.
   *
   * @param finalAt until then, what it lacks may still arrive with the same {@code kubectl apply}
   */
  record Refused(String cause, Instant finalAt) implements RunState {}

  /** It can start. */
  record Initialized(long revision, List<UpdateStage> stages) implements RunState {}

  /** It is the placement's run. */
  record Started(StagedRun run) implements RunState {}

  /** It had started, and the placement no longer follows it. */
  record Abandoned() implements RunState {}
}
