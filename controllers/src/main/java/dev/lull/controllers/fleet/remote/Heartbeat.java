package dev.lull.controllers.fleet.remote;

import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.model.Json;
import dev.lull.model.RawObject;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** A pulling member's Lease. The hub goes by when it sees one change, and never by its times. */
public final class Heartbeat {

  private static final DateTimeFormatter MICRO_TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSX", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private static final int MISSED = 3;

  private Heartbeat() {}

  /** How often a member renews it. */
  public static Duration period(FleetSettings.Intervals intervals) {
    return intervals.connectDeadline().dividedBy(2);
  }

  /** For how long a member may be silent. */
  public static Duration timeout(FleetSettings.Intervals intervals) {
    return period(intervals).multipliedBy(MISSED);
  }

  /** The merge patch by which the agent in this cluster renews it. */
  public static ObjectNode renewal(String clusterId, Instant now) {
    ObjectNode patch = Json.object();
    patch
        .putObject("spec")
        .put("holderIdentity", clusterId)
        .put("renewTime", MICRO_TIME.format(now));
    return patch;
  }

  /** The cluster that last renewed it; empty if none has. */
  static Optional<String> clusterIn(RawObject lease) {
    return Optional.of(lease.tree().at("/spec/holderIdentity").asString(""))
        .filter(id -> id.matches("[-0-9a-zA-Z]{1,64}"));
  }
}
