package dev.lull.model;

import java.time.Duration;

/** Every wait and time limit of the runtime, with its default. Tests shorten them. */
public enum Timing {
  /** How long a request other than a list or watch may take, and a watch wait for its headers. */
  REQUEST_TIMEOUT("PT30S"),
  /** How long one page of a list may take. */
  LIST_PAGE_TIMEOUT("PT60S"),
  /** A watch is renewed after between this and twice this. */
  WATCH_TIMEOUT("PT5M"),
  /** How soon a connection that has gone silent is noticed. */
  SILENCE_LIMIT("PT50S"),
  /** The first wait after a failed list or watch; it doubles, with jitter. */
  RECONNECT_MIN("PT0.8S"),
  /** The longest wait after a failed list or watch. */
  RECONNECT_MAX("PT30S"),
  /** The first wait after a failed reconcile; it doubles. */
  RETRY_MIN("PT0.005S"),
  /** The longest wait after a failed reconcile. */
  RETRY_MAX("PT1000S"),
  /** The longest wait before a child that was somebody else's is tried again. */
  ALREADY_OWNED_RETRY("PT10S"),
  /** How long one reconcile may take. */
  RECONCILE_TIMEOUT("PT5M"),
  /** How often every object is reconciled without a cause. Zero means never. */
  RESYNC("PT0S"),
  /** How often discovery is refreshed without a cause. */
  DISCOVERY_REFRESH("PT5M"),
  /** The shortest time between two refreshes of discovery. */
  DISCOVERY_MIN_INTERVAL("PT1S"),
  /** How long others wait for a silent leader. Rounded up to whole seconds. */
  LEASE_DURATION("PT15S"),
  /** How long after its last renewal a leader may still start writes. */
  LEASE_RENEW_DEADLINE("PT10S"),
  /** How often the Lease is renewed, or checked by a standby. */
  LEASE_RETRY("PT2S"),
  /** How long an Event is not repeated. */
  EVENT_REPEAT("PT10M"),
  /** How long closing a manager lets running reconciles finish. Zero interrupts them at once. */
  SHUTDOWN_GRACE("PT20S"),
  /** How long closing waits for a thread that ignores its interrupt. */
  SHUTDOWN_TIMEOUT("PT30S");

  private final Duration byDefault;

  Timing(String byDefault) {
    this.byDefault = Duration.parse(byDefault);
  }

  /** The value that holds unless another is set. */
  public Duration byDefault() {
    return byDefault;
  }
}
