package dev.lull.internal.write;

import dev.lull.internal.object.StoredObject;
import dev.lull.model.ApiException;
import dev.lull.model.Json;
import dev.lull.spi.Target;
import dev.lull.spi.Written;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** What a delete and an eviction share: when one is skipped, its guard, and when it is done. */
final class GuardedRemoval {
  /** Sends the request. */
  interface Sender {
    /** Takes {@code DeleteOptions} that hold the preconditions. */
    Written send(LiveObjects.Address address, StoredObject live, ObjectNode options);
  }

  private GuardedRemoval() {}

  /** Removes the target at its UID and version, unless it is gone, replaced or terminating. */
  static Written of(LiveObjects objects, Target target, Sender sender) {
    LiveObjects.Address address = objects.address(target.kind(), target.key());
    Optional<StoredObject> known =
        objects.withTargetUid(address, target, objects.newest(address, NeededFields.ANY));
    if (known.isEmpty() || known.get().terminating()) {
      return Written.skipped(known.orElse(null));
    }
    StoredObject live = known.get();
    ObjectNode options = Json.object();
    options
        .putObject("preconditions")
        .put("uid", live.uid())
        .put("resourceVersion", ObjectWriter.versionGuard(target, live));
    try {
      return sender.send(address, live, options);
    } catch (ApiException e) {
      boolean mayBeGone = LiveObjects.isMissing(e) || e.code() == 409;
      if (mayBeGone
          && objects.read(address).filter(now -> now.uid().equals(live.uid())).isEmpty()) {
        return new Written(true, live, null);
      }
      throw e;
    }
  }
}
