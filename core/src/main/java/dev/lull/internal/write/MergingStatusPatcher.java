package dev.lull.internal.write;

import dev.lull.internal.Recent;
import dev.lull.internal.http.ApiPaths;
import dev.lull.internal.object.StoredObject;
import dev.lull.model.ApiException;
import dev.lull.model.Json;
import dev.lull.spi.StatusPatcher;
import dev.lull.spi.Target;
import dev.lull.spi.Written;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Status writes that keep what other controllers wrote, and stop when the server has settled. */
public final class MergingStatusPatcher implements StatusPatcher {
  private final LiveObjects objects;

  /**
   * For a status that the server rewrites, and that so never compares equal: by UID and manager,
   * the digests of what was wanted and of what the server made of it.
   */
  private final Map<String, String> rewritten = Recent.map(100_000);

  /** A patcher for one cluster. */
  public MergingStatusPatcher(LiveObjects objects) {
    this.objects = objects;
  }

  @Override
  public Written patch(Target target, ObjectNode status, Set<String> replaced, String manager) {
    LiveObjects.Address address = objects.address(target.kind(), target.key());
    Optional<StoredObject> known = objects.newest(address, NeededFields.STATUS);
    for (int attempt = 1; ; attempt++) {
      StoredObject live = objects.withTargetUid(address, target, known).orElse(null);
      if (live == null) {
        return Written.skipped(null);
      }
      Instant now = objects.calls().settings().clock().instant();
      String id = live.uid() + "/" + manager;
      JsonNode liveStatus = live.tree().path("status");
      ObjectNode patch = StatusMerge.patch(liveStatus, status, replaced, now);
      String settled = rewritten.get(id);
      if (patch.isEmpty() || (settled != null && settled.equals(digests(status, liveStatus)))) {
        return Written.skipped(live);
      }
      try {
        StoredObject after = send(address, live, patch, manager);
        JsonNode stored = after.tree().path("status");
        if (StatusMerge.patch(stored, status, replaced, now).isEmpty()) {
          rewritten.remove(id);
        } else {
          rewritten.put(id, digests(status, stored));
        }
        return new Written(true, live, after);
      } catch (ApiException e) {
        if (e.code() == 404 && !address.resource().subresources().contains("status")) {
          throw new IllegalArgumentException(address.kind() + " has no status subresource", e);
        }
        boolean conflict = ObjectWriter.isVersionConflict(e) || LiveObjects.isMissing(e);
        if (!conflict || attempt == LiveObjects.CONFLICT_ATTEMPTS) {
          throw e;
        }
        known = objects.read(address);
      }
    }
  }

  private StoredObject send(
      LiveObjects.Address address, StoredObject live, ObjectNode patch, String manager) {
    return objects.patch(
        address,
        "/status" + ApiPaths.query("fieldManager", manager),
        LiveObjects.MERGE_PATCH,
        LiveObjects.guarded(
            Json.object().set("status", patch), live.uid(), live.resourceVersion()));
  }

  private static String digests(JsonNode wanted, JsonNode stored) {
    return Json.digest(wanted) + Json.digest(stored);
  }
}
