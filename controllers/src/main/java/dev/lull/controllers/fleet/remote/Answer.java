package dev.lull.controllers.fleet.remote;

import static java.util.Objects.requireNonNull;

import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.model.Footprint;
import dev.lull.controllers.fleet.sync.OtherPlacements;
import dev.lull.model.Key;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * What the hub says to a {@link Question}.
 *
 * @param taker the placement that wants the object; null if none does
 * @param needed whether it is a Namespace or CRD on which other placements depend
 */
public record Answer(ObjectId object, @Nullable Key taker, boolean needed) {
  /** Refuses missing parts. */
  public Answer {
    requireNonNull(object);
  }

  /** Empty while a placement that may want the object has not been read. */
  static Optional<Answer> to(Question question, String member, OtherPlacements others) {
    ObjectNode outline = question.outline();
    OtherPlacements.Claim claim = others.claim(member, outline);
    if (claim instanceof OtherPlacements.Claim.By by) {
      return Optional.of(new Answer(question.object(), by.placement(), false));
    }
    if (!(claim instanceof OtherPlacements.Claim.None)) {
      return Optional.empty();
    }
    boolean needed = Footprint.isContainer(question.object()) && others.dependOn(member, outline);
    return Optional.of(new Answer(question.object(), null, needed));
  }
}
