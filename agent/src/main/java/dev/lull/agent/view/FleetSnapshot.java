package dev.lull.agent.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.lull.controllers.fleet.api.ClusterResourcePlacement;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.ResourcePlacement;
import dev.lull.model.RawObject;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** What this replica knows of the fleet at one moment. */
public sealed interface FleetSnapshot {
  /** The fleet controllers do not run. */
  record Off() implements FleetSnapshot {}

  /** The hub has not been listed yet, which must not look like an empty fleet. */
  record Waiting(String reason) implements FleetSnapshot {}

  /**
   * The cached objects, not yet decoded.
   *
   * @param objects MemberClusters and placements
   * @param doubt why they may be out of date; else empty
   */
  record Seen(List<RawObject> objects, String doubt) implements FleetSnapshot {
    /** Changes when any object does, and is the same on every replica. */
    public String version() {
      return Long.toHexString(objects.stream().mapToLong(Seen::fingerprint).sum());
    }

    /** Decodes every member, and the placements whose title is wanted. */
    public Decoded decode(Predicate<String> wanted) {
      Decoded all = new Decoded(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
      for (RawObject object : objects) {
        try {
          if (object.kind().name().equals(MemberCluster.class.getSimpleName())) {
            all.members().add(object.as(MemberCluster.class));
          } else if (wanted.test(object.key().toString())) {
            all.placements()
                .add(
                    object.namespace().isEmpty()
                        ? object.as(ClusterResourcePlacement.class)
                        : object.as(ResourcePlacement.class));
          }
        } catch (IllegalArgumentException e) {
          all.unreadable().add(object.kind().name() + " " + object.key());
        }
      }
      return all;
    }

    private static long fingerprint(RawObject object) {
      return Hashing.farmHashFingerprint64()
          .hashString(object.uid() + "@" + object.resourceVersion(), UTF_8)
          .asLong();
    }
  }

  /**
   * Objects as records.
   *
   * @param unreadable names those that do not fit their record, as after a newer release's CRDs
   */
  record Decoded(
      List<MemberCluster> members, List<Placement> placements, List<String> unreadable) {}
}
