package dev.lull.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.annotations.VisibleForTesting;
import com.google.common.base.CharMatcher;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import dev.lull.internal.Recent;
import dev.lull.internal.object.StoredObject;
import dev.lull.model.Key;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import tools.jackson.databind.JsonNode;

/**
 * Tells whether a Secret holds an intent's values. The digest on the object leaves them out, since
 * anyone who sees a digest can test guesses against it. So they are compared with the cached ones,
 * or else with a digest that never leaves this process.
 */
final class SecretValues {
  private static final int FIRST_SWEEP = 64;

  /**
   * The digest of each key's value, as last applied to or read from one version of a Secret.
   *
   * @param rewritten whether the server stored other values, so that a read cannot replace this
   */
  private record Known(
      Key key, String resourceVersion, Map<String, HashCode> values, boolean rewritten) {}

  private final Map<String, Known> byUid = Recent.map(100_000);
  private final BiPredicate<Key, String> isCached;
  private int nextSweep = FIRST_SWEEP;

  /**
   * For one cluster.
   *
   * @param isCached whether a cache has the Secret with this key and UID
   */
  SecretValues(BiPredicate<Key, String> isCached) {
    this.isCached = isCached;
  }

  /** True for an intent that has no such values. */
  boolean areStored(Intent intent, StoredObject live) {
    if (intent.secretData().isEmpty()) {
      return true;
    }
    Set<Map.Entry<String, HashCode>> wanted = digests(intent.secretData()).entrySet();
    return known(live).entrySet().containsAll(wanted)
        || digests(live.tree().path("data")).entrySet().containsAll(wanted);
  }

  /** Whether only a read of the whole Secret can tell. */
  boolean areUnknown(Intent intent, StoredObject live) {
    return !live.isWhole()
        && !known(live).keySet().containsAll(intent.secretData().propertyNames())
        && !areStored(intent, live);
  }

  /** Keeps what was sent, so that a value which admission rewrites is not sent again and again. */
  void rememberApplied(Intent intent, StoredObject after) {
    if (!intent.secretData().isEmpty()) {
      remember(after, digests(intent.secretData()), digests(after.tree().path("data")));
    }
  }

  void rememberStored(StoredObject whole) {
    Map<String, HashCode> stored = digests(whole.tree().path("data"));
    if (!stored.isEmpty()) {
      remember(whole, stored, stored);
    }
  }

  private void remember(
      StoredObject secret, Map<String, HashCode> learnt, Map<String, HashCode> stored) {
    Map<String, HashCode> values = new HashMap<>(known(secret));
    values.putAll(learnt);
    boolean rewritten = !stored.entrySet().containsAll(values.entrySet());
    byUid.put(secret.uid(), new Known(secret.key(), secret.resourceVersion(), values, rewritten));
    sweepIfDoubled();
  }

  /** Forgets deleted Secrets. One that is merely in no cache is read before each apply anyway. */
  private synchronized void sweepIfDoubled() {
    if (byUid.size() >= nextSweep) {
      byUid
          .entrySet()
          .removeIf(
              it -> !it.getValue().rewritten() && !isCached.test(it.getValue().key(), it.getKey()));
      nextSweep = Math.max(FIRST_SWEEP, 2 * byUid.size());
    }
  }

  @VisibleForTesting
  int size() {
    return byUid.size();
  }

  private Map<String, HashCode> known(StoredObject live) {
    Known known = byUid.get(live.uid());
    return known != null && known.resourceVersion().equals(live.resourceVersion())
        ? known.values()
        : Map.of();
  }

  /** The server ignores line breaks in base64, and stores a null as an empty value. */
  private static Map<String, HashCode> digests(JsonNode data) {
    Map<String, HashCode> digests = new HashMap<>();
    data.forEachEntry(
        (key, value) -> {
          String base64 = value.isNull() ? "" : value.asString(value.getNodeType().name());
          digests.put(
              key,
              Hashing.sha256().hashString(CharMatcher.anyOf("\r\n").removeFrom(base64), UTF_8));
        });
    return digests;
  }
}
