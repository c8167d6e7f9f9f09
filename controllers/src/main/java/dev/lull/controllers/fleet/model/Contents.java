package dev.lull.controllers.fleet.model;

import java.util.Optional;

/** Gives what revisions hold. */
@FunctionalInterface
public interface Contents {
  /** Empty if the revision cannot be read. */
  Optional<Content> of(Revision revision);
}
