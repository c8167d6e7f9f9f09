package dev.lull.internal.leader;

import com.google.common.base.Ticker;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.model.ApiException;
import dev.lull.model.Json;
import java.time.Duration;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One Lease that has one holder at a time. For one thread.
 *
 * <p>No wall clock is trusted. Another holder's Lease expires when its own duration has passed
 * since this replica last saw it change.
 */
final class LeaseLock {
  static final DateTimeFormatter MICRO_TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  /** Where the Lease is kept. A write fails with 409 unless it names the stored version. */
  interface Store {
    Optional<ObjectNode> read();

    @CanIgnoreReturnValue
    ObjectNode write(ObjectNode lease);
  }

  private final Store store;
  private final String identity;
  private final long seconds;
  private final Ticker ticker;
  private final InstantSource clock;
  private @Nullable ObjectNode lastSeen;
  private long lastChanged;

  LeaseLock(Store store, String identity, Duration duration, Ticker ticker, InstantSource clock) {
    this.store = store;
    this.identity = identity;
    this.seconds = (duration.toMillis() + 999) / 1000;
    this.ticker = ticker;
    this.clock = clock;
  }

  /**
   * Takes or renews the Lease.
   *
   * @param renewing whether this replica's last write is probably still there, which saves a read
   * @return the ticker's time before the write was sent; empty if another holds the Lease
   */
  OptionalLong acquire(boolean renewing) {
    ObjectNode lease = renewing && lastSeen != null ? lastSeen : read();
    if (lease != null && !isAvailable(lease)) {
      return OptionalLong.empty();
    }
    long sent = ticker.read();
    try {
      observe(store.write(claimed(lease)));
    } catch (ApiException e) {
      if (e.code() == 409) {
        lastSeen = null; // Someone else wrote first; the next attempt reads who.
      }
      throw e;
    }
    return OptionalLong.of(sent);
  }

  void release() {
    // Read afresh, since a renewal may have been cancelled after it was sent.
    ObjectNode lease = read();
    if (lease != null && holderOf(lease).equals(identity)) {
      lease.withObjectProperty("spec").put("holderIdentity", "").put("leaseDurationSeconds", 1);
      store.write(lease);
    }
  }

  /** The holder when the Lease was last seen; empty if there was none. */
  String holder() {
    return lastSeen == null ? "" : holderOf(lastSeen);
  }

  private boolean isAvailable(ObjectNode lease) {
    return holderOf(lease).isEmpty()
        || holderOf(lease).equals(identity)
        || ticker.read() - lastChanged > TimeUnit.SECONDS.toNanos(secondsOf(lease));
  }

  private ObjectNode claimed(@Nullable ObjectNode lease) {
    ObjectNode next = lease != null ? lease.deepCopy() : Json.object();
    String now = MICRO_TIME.format(clock.instant());
    ObjectNode spec = next.withObjectProperty("spec");
    boolean renewal = holderOf(next).equals(identity);
    if (!renewal) {
      spec.put("acquireTime", now)
          .put("leaseTransitions", spec.path("leaseTransitions").asInt(-1) + 1);
    }
    // Shards share an identity, and another may be counting on a longer duration.
    spec.put("leaseDurationSeconds", renewal ? Math.max(seconds, secondsOf(next)) : seconds)
        .put("holderIdentity", identity)
        .put("renewTime", now);
    return next;
  }

  private @Nullable ObjectNode read() {
    Optional<ObjectNode> stored = store.read();
    if (stored.isPresent()) {
      return observe(stored.get());
    }
    // Deleting a Lease does not stop its holder, so wait that holder out all the same.
    return lastSeen != null && !isAvailable(lastSeen) ? lastSeen : null;
  }

  @CanIgnoreReturnValue
  private ObjectNode observe(ObjectNode lease) {
    if (lastSeen == null || !lastSeen.path("spec").equals(lease.path("spec"))) {
      lastChanged = ticker.read();
    }
    lastSeen = lease;
    return lease;
  }

  private long secondsOf(JsonNode lease) {
    return lease.at("/spec/leaseDurationSeconds").asLong(seconds);
  }

  private static String holderOf(JsonNode lease) {
    return lease.at("/spec/holderIdentity").asString("");
  }
}
