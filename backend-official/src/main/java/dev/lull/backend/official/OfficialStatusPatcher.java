package dev.lull.backend.official;

import dev.lull.internal.write.LiveObjects;
import dev.lull.internal.write.MergingStatusPatcher;

/** Patches status through client-java, when it has changed. */
final class OfficialStatusPatcher extends MergingStatusPatcher {
  OfficialStatusPatcher(LiveObjects objects) {
    super(objects);
  }
}
