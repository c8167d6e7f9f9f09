package dev.lull.backend.fabric8;

import dev.lull.internal.write.LiveObjects;
import dev.lull.internal.write.MergingStatusPatcher;

/** Patches status through fabric8's client, when it has changed. */
final class Fabric8StatusPatcher extends MergingStatusPatcher {
  Fabric8StatusPatcher(LiveObjects objects) {
    super(objects);
  }
}
