package dev.lull.controllers.fleet.kinds;

import static dev.lull.controllers.fleet.kinds.Edits.remove;
import static dev.lull.controllers.fleet.kinds.Edits.removeIf;
import static dev.lull.controllers.fleet.kinds.Exclusions.generatedIf;

import dev.lull.controllers.fleet.api.Quantity;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Volumes, claims and their classes. */
final class StorageKinds {
  static final String BOUND_BY_CONTROLLER = "pv.kubernetes.io/bound-by-controller";
  private static final String REQUEST = "/spec/resources/requests/storage";

  static final Map<String, KindRules> RULES =
      Map.of(
          "PersistentVolumeClaim",
          KindRules.in(Stage.CONFIGURATION)
              .holdingData()
              .readingAuthors()
              .excluding(claim -> generatedIf(new Authorship(claim).generated("accessModes")))
              .cleanedBy(StorageKinds::cleanClaim)
              .keeping(StorageKinds::keepLargerRequest)
              .hintedBy(StorageKinds::byPhase)
              .immutableAs(
                  "spec",
                  "spec.accessModes",
                  "spec.storageClassName",
                  "spec.volumeMode",
                  "spec.volumeName",
                  "spec.selector",
                  "spec.dataSource")
              .immutableAs("volumeMode", "spec.volumeMode"),
          "PersistentVolume",
          KindRules.in(Stage.CONFIGURATION)
              .holdingData()
              .cleanedBy(StorageKinds::cleanVolume)
              .hintedBy(StorageKinds::byPhase)
              .immutableAs(
                  "spec.persistentvolumesource",
                  "spec.csi",
                  "spec.nfs",
                  "spec.local",
                  "spec.hostPath")
              .immutableAs("volumeMode", "spec.volumeMode")
              .immutableAs("nodeAffinity", "spec.nodeAffinity"),
          "StorageClass",
          KindRules.in(Stage.CONFIGURATION)
              .availableAtOnce()
              .immutable("provisioner", "parameters", "reclaimPolicy", "volumeBindingMode"),
          "VolumeAttributesClass",
          KindRules.in(Stage.CONFIGURATION).availableAtOnce().immutable("driverName", "parameters"),
          "CSIDriver",
          KindRules.in(Stage.CONFIGURATION)
              .availableAtOnce()
              .immutableAs("spec.attachedRequired", "spec.attachRequired")
              .immutable("spec.volumeLifecycleModes")
              .immutableInSomeReleases("spec.podInfoOnMount", "spec.fsGroupPolicy"),
          "CSIStorageCapacity",
          KindRules.in(Stage.WORKLOADS)
              .availableAtOnce()
              .immutable("nodeTopology", "storageClassName"));

  private StorageKinds() {}

  private static boolean isBoundByController(ObjectNode object) {
    return object.at("/metadata/annotations").has(BOUND_BY_CONTROLLER);
  }

  private static void cleanClaim(ObjectNode claim) {
    Authorship authorship = new Authorship(claim);
    JsonNode spec = claim.path("spec");
    removeIf(spec, "volumeName", isBoundByController(claim) || authorship.injected("volumeName"));
    removeIf(spec, "storageClassName", authorship.injected("storageClassName"));
  }

  private static void cleanVolume(ObjectNode volume) {
    remove(volume.at("/spec/claimRef"), "uid", "resourceVersion");
    removeIf(volume.path("spec"), "claimRef", isBoundByController(volume));
  }

  /** A claim that has grown on the member cannot shrink. */
  private static void keepLargerRequest(ObjectNode wanted, ObjectNode live) {
    Optional<BigDecimal> asked = Quantity.parse(wanted.at(REQUEST).asString(""));
    Optional<BigDecimal> granted = Quantity.parse(live.at("/status/capacity/storage").asString(""));
    Optional<BigDecimal> grown = Quantity.parse(live.at(REQUEST).asString(""));
    if (asked.isPresent()
        && Stream.of(granted, grown)
            .allMatch(size -> size.filter(it -> it.compareTo(asked.get()) > 0).isPresent())) {
      wanted.withObject("/spec/resources/requests").set("storage", live.at(REQUEST));
    }
  }

  /** A pending claim may only be waiting for its first Pod. */
  private static Availability byPhase(ObjectNode live) {
    String phase = live.at("/status/phase").asString("");
    return phase.equals("Lost") || phase.equals("Failed")
        ? Availability.failed("Its phase is " + phase)
        : Availability.PRESUMED;
  }

  /** Whether this StatefulSet's controller gives its claims such a name. */
  static boolean isClaimOf(ObjectNode statefulSet, String claim) {
    String owner = statefulSet.at("/metadata/name").asString("");
    String stem = claim.replaceFirst("-\\d+$", "");
    return !stem.equals(claim)
        && statefulSet
            .at("/spec/volumeClaimTemplates")
            .valueStream()
            .anyMatch(it -> stem.equals(it.at("/metadata/name").asString("") + "-" + owner));
  }
}
