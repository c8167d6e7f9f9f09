package dev.lull.internal.runtime;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A controller's caches that are out of step at one moment.
 *
 * @param reasons by the manager's namespace that they concern; under the empty one if that is all
 */
record StaleCaches(Map<String, String> reasons) {
  /**
   * Why a delete in this namespace might rest on a stale cache. Another tenant's does not count.
   */
  Optional<String> against(String namespace, Optional<Attempt> attempt) {
    return reasons.entrySet().stream()
        .filter(
            stale ->
                List.of("", namespace).contains(stale.getKey())
                    || attempt.map(running -> running.reliesOn(stale.getKey())).orElse(true))
        .map(Map.Entry::getValue)
        .findFirst();
  }
}
