package dev.lull.controllers.fleet.api;

import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Whether the status of members' objects is copied to the hub, and where to.
 *
 * @param destination null only if it is disabled
 */
public record ReportBackStrategy(Type type, @Nullable Destination destination) {
  public ReportBackStrategy {
    type = requireNonNullElse(type, Type.Disabled);
  }

  /** Where status goes; empty if nowhere. */
  public Optional<Destination> mirrorsTo() {
    return Optional.ofNullable(destination).filter(any -> type == Type.Mirror);
  }

  /** Whether status is copied. */
  public enum Type {
    Disabled,
    Mirror
  }

  /** The hub's own object, or the member's entry in the placement's status. */
  public enum Destination {
    OriginalResource,
    WorkAPI
  }
}
