package dev.lull.spi;

import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/** Writes every status that a controller sets, and only when it differs. Called from any thread. */
public interface StatusPatcher {
  /**
   * Patches the target's newest version, and starts over on a conflict. Fields and conditions that
   * the status leaves out are kept. If the target is gone, the write is skipped.
   *
   * @param status what the caller set, with an explicit null for each field to clear
   * @param replaced pointers, within the status, to maps that are set as a whole
   * @param manager the field manager
   */
  Written patch(Target target, ObjectNode status, Set<String> replaced, String manager);
}
