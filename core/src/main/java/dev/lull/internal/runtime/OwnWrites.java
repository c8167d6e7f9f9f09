package dev.lull.internal.runtime;

import dev.lull.model.RawObject;
import dev.lull.spi.Written;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The latest writes of one key's reconciles, by which their echoes in a watch are recognised. */
final class OwnWrites {
  static final int LIMIT = 1_000;

  /** For each UID and version that a write made, the version before it. */
  private final Map<String, String> previousVersions = new LinkedHashMap<>();

  void add(Written written) {
    RawObject before = written.before();
    RawObject after = written.after();
    if (written.changed() && after != null) {
      put(
          after.uid() + "/" + after.resourceVersion(),
          before == null ? "" : before.resourceVersion());
    } else if (written.changed() && before != null) {
      put(before.uid(), ""); // A delete does not tell its version.
    }
  }

  /**
   * Whether a change is one of these writes and nothing more. A change that also spans another
   * writer's version, as after a relist, is not.
   */
  boolean caused(Trigger change) {
    String previous = previousVersions.get(change.uid() + "/" + change.version());
    return previousVersions.containsKey(change.uid())
        || (previous != null && List.of("", previous).contains(change.previousVersion()));
  }

  private void put(String write, String previousVersion) {
    previousVersions.put(write, previousVersion);
    if (previousVersions.size() > LIMIT) {
      previousVersions.remove(previousVersions.keySet().iterator().next());
    }
  }
}
