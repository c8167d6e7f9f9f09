package dev.lull.spi;

import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/** Writes status, and only when it differs. */
public interface StatusPatcher {
  /**
   * Patches the target's newest version, and starts over on a conflict.
   *
   * @param status what the caller set, with an explicit null for each field to clear
   * @param replaced pointers, within the status, to maps that are set as a whole
   */
  Written patch(Target target, ObjectNode status, Set<String> replaced, String manager);
}
