package dev.lull.controllers.fleet.api;

import dev.lull.model.Metadata;
import java.util.List;

/** A ClusterStagedUpdateStrategy or a StagedUpdateStrategy. */
public record UpdateStrategy(Metadata metadata, Spec spec) {
  /** The namespaced kind's name. */
  public static final String KIND = "StagedUpdateStrategy";

  /** The stages, in order. */
  public record Spec(List<UpdateStage> stages) {
    public Spec {
      stages = Defaults.list(stages);
    }
  }
}
