package dev.lull.controllers.fleet.sync;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Tells whether content with a Secret's values in it has changed, and lets nobody who reads it test
 * a guess of them. It is a stored format.
 *
 * @param open a digest of the content without those values
 * @param keyId names the key; empty if there was none
 * @param keyed a digest of all the content, under a key that stays on the hub
 */
record Fingerprint(String open, String keyId, String keyed) {
  /** For content that has this digest with its secret values, and that one without. */
  static Fingerprint of(String key, String whole, String open) {
    if (key.isEmpty()) {
      return new Fingerprint(open, "", "");
    }
    HashFunction hmac = Hashing.hmacSha256(key.getBytes(UTF_8));
    return new Fingerprint(
        open,
        hmac.hashString("", UTF_8).toString().substring(0, 8),
        hmac.hashString(whole, UTF_8).toString().substring(0, 32));
  }

  static Fingerprint parse(String mark) {
    List<String> parts = Splitter.on('.').splitToList(mark);
    return parts.size() == 3
        ? new Fingerprint(parts.get(0), parts.get(1), parts.get(2))
        : new Fingerprint(mark, "", "");
  }

  String mark() {
    return keyId.isEmpty() ? open : String.join(".", open, keyId, keyed);
  }

  /**
   * Whether the content is the same.
   *
   * @param sameValues is asked if the two were not made with one key
   */
  boolean matches(Fingerprint other, BooleanSupplier sameValues) {
    boolean comparable = !keyId.isEmpty() && keyId.equals(other.keyId);
    return open.equals(other.open)
        && (comparable ? keyed.equals(other.keyed) : sameValues.getAsBoolean());
  }
}
