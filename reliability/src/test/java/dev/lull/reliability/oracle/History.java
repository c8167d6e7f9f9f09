package dev.lull.reliability.oracle;

import java.util.List;

/** A state, and every change since. */
public record History(World start, List<Change> changes) {
  /** The state after the last change. */
  public World end() {
    World world = start.copy();
    changes.forEach(world::apply);
    return world;
  }
}
