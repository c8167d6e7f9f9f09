package dev.lull.controllers.fleet.kinds;

import static dev.lull.controllers.fleet.kinds.Edits.remove;
import static dev.lull.controllers.fleet.kinds.Edits.removeIf;
import static dev.lull.controllers.fleet.kinds.Edits.removeKeys;
import static dev.lull.controllers.fleet.kinds.Edits.removeValue;

import com.google.common.collect.ImmutableMap;
import dev.lull.model.Json;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The kinds that run Pods, and the devices that Pods claim. */
final class WorkloadKinds {
  private static final String TEMPLATE = "/spec/template";
  private static final Set<String> JOB_LABELS =
      Set.of(
          "controller-uid",
          "job-name",
          "batch.kubernetes.io/controller-uid",
          "batch.kubernetes.io/job-name");
  private static final ObjectNode DEFAULT_ROLLING_UPDATE =
      Json.object("{\"maxSurge\": \"25%\", \"maxUnavailable\": \"25%\"}");
  private static final ObjectNode DEFAULT_PARTITION =
      Json.object("{\"partition\": 0, \"maxUnavailable\": 1}");

  static final Map<String, KindRules> RULES =
      ImmutableMap.<String, KindRules>builder()
          .put(
              "Deployment",
              controller()
                  .normalizedBy(
                      it -> dropRollingUpdate(it.at("/spec/strategy"), DEFAULT_ROLLING_UPDATE))
                  .judgedBy(WorkloadKinds::deployment)
                  .immutable("spec.selector"))
          .put(
              "StatefulSet",
              controller()
                  .normalizedBy(WorkloadKinds::normalizeStatefulSet)
                  .judgedBy(WorkloadKinds::statefulSet)
                  .immutableAs(
                      "spec",
                      "spec.selector",
                      "spec.serviceName",
                      "spec.volumeClaimTemplates",
                      "spec.podManagementPolicy")
                  .immutableInSomeReleases(
                      "spec.selector",
                      "spec.serviceName",
                      "spec.volumeClaimTemplates",
                      "spec.podManagementPolicy")
                  .replacedBy(WorkloadKinds::replaceStatefulSet))
          .put(
              "DaemonSet",
              controller().judgedBy(WorkloadKinds::daemonSet).immutable("spec.selector"))
          .put(
              "ReplicaSet",
              controller().judgedBy(WorkloadKinds::replicaSet).immutable("spec.selector"))
          .put("ReplicationController", controller().judgedBy(WorkloadKinds::replicaSet))
          .put(
              "Job",
              KindRules.in(Stage.WORKLOADS)
                  .podTemplateAt(TEMPLATE)
                  .cleanedBy(WorkloadKinds::cleanJob)
                  .normalizedBy(WorkloadKinds::normalizeJob)
                  // Its default depends on the failure policy.
                  .rulingOut(
                      (spec, field) ->
                          field.equals("podReplacementPolicy") && spec.has("podFailurePolicy"))
                  .judgedBy(WorkloadKinds::job)
                  .immutable(
                      "spec.template",
                      "spec.selector",
                      "spec.completions",
                      "spec.completionMode",
                      "spec.podFailurePolicy",
                      "spec.backoffLimitPerIndex",
                      "spec.successPolicy",
                      "spec.managedBy"))
          .put(
              "CronJob",
              KindRules.in(Stage.WORKLOADS)
                  .podTemplateAt("/spec/jobTemplate/spec/template")
                  .cleanedBy(WorkloadKinds::cleanCronJob))
          .put(
              "Pod",
              KindRules.in(Stage.WORKLOADS)
                  .podTemplateAt("")
                  .judgedBy(WorkloadKinds::pod)
                  .immutable("spec"))
          .put(
              "ResourceClaimTemplate",
              KindRules.in(Stage.WORKLOADS).availableAtOnce().immutable("spec"))
          .put(
              "ResourceClaim",
              KindRules.in(Stage.WORKLOADS)
                  .immutable("spec")
                  .replacedBy((wanted, live) -> Replacement.DESTRUCTIVE))
          .put(
              "PodTemplate",
              KindRules.in(Stage.WORKLOADS).podTemplateAt("/template").availableAtOnce())
          .buildOrThrow();

  private WorkloadKinds() {}

  private static KindRules controller() {
    return KindRules.in(Stage.WORKLOADS)
        .podTemplateAt(TEMPLATE)
        .cleanedBy(
            object -> {
              cleanTemplate(object.at(TEMPLATE));
              object.at("/spec/volumeClaimTemplates").forEach(WorkloadKinds::cleanTemplate);
            });
  }

  private static void cleanJob(ObjectNode job) {
    JsonNode spec = job.path("spec");
    // With its TTL, the Job would be collected on the member, sent again, and run again.
    remove(spec, "ttlSecondsAfterFinished");
    if (!spec.path("manualSelector").asBoolean(false)) {
      remove(spec, "selector");
      removeKeys(job.path("metadata"), "labels", JOB_LABELS::contains);
      removeKeys(spec.at("/template/metadata"), "labels", JOB_LABELS::contains);
    }
    cleanTemplate(spec.path("template"));
  }

  private static void cleanCronJob(ObjectNode cronJob) {
    cleanTemplate(cronJob.at("/spec/jobTemplate"));
    cleanTemplate(cronJob.at("/spec/jobTemplate/spec/template"));
  }

  private static void cleanTemplate(JsonNode template) {
    remove(template, "status");
    remove(template.path("metadata"), "creationTimestamp");
    removeIf(template, "metadata", template.path("metadata").isEmpty());
  }

  /** Kubernetes before 1.28 does not know the field that later ones fill in. */
  private static void normalizeJob(ObjectNode job) {
    JsonNode spec = job.path("spec");
    removeValue(spec, "podReplacementPolicy", "TerminatingOrFailed");
    if (spec.has("podFailurePolicy")) {
      removeValue(spec, "podReplacementPolicy", "Failed");
    }
  }

  private static void normalizeStatefulSet(ObjectNode set) {
    dropRollingUpdate(set.at("/spec/updateStrategy"), DEFAULT_PARTITION);
    set.at("/spec/volumeClaimTemplates").forEach(WorkloadKinds::cleanTemplate);
  }

  /** An override of the type leaves behind what the hub defaulted for a rolling update. */
  private static void dropRollingUpdate(JsonNode strategy, ObjectNode defaults) {
    removeIf(
        strategy,
        "rollingUpdate",
        excludesRollingUpdate(strategy)
            && defaults.properties().containsAll(strategy.path("rollingUpdate").properties()));
  }

  static boolean excludesRollingUpdate(JsonNode strategy) {
    return Set.of("Recreate", "OnDelete").contains(strategy.path("type").asString(""));
  }

  /** A new set that does not select the old Pods could neither adopt them nor reuse their names. */
  private static Replacement replaceStatefulSet(ObjectNode wanted, ObjectNode live) {
    JsonNode selector = wanted.at("/spec/selector");
    boolean selectsOldPods =
        selector.equals(live.at("/spec/selector"))
            || (selector.path("matchExpressions").isEmpty()
                && live.at("/spec/template/metadata/labels")
                    .properties()
                    .containsAll(selector.path("matchLabels").properties()));
    return selectsOldPods ? Replacement.KEEPING_DEPENDENTS : Replacement.DESTRUCTIVE;
  }

  private static Availability deployment(ObjectNode live) {
    int wanted = live.at("/spec/replicas").asInt(1);
    if (live.at("/spec/paused").asBoolean(false)) {
      return replicaSet(live);
    }
    int updated = count(live, "updatedReplicas");
    // Old replicas count in availableReplicas, and would hide new ones that never start.
    int old = Math.max(0, count(live, "replicas") - updated);
    Availability replicas =
        replicas(live, wanted, updated, Math.max(0, count(live, "availableReplicas") - old));
    JsonNode progressing = Availability.condition(live, "Progressing");
    return !replicas.available()
            && observed(live)
            && progressing.path("reason").asString("").equals("ProgressDeadlineExceeded")
        ? Availability.failed(Availability.describe(progressing))
        : replicas;
  }

  private static Availability replicaSet(ObjectNode live) {
    int wanted = live.at("/spec/replicas").asInt(1);
    return replicas(live, wanted, wanted, count(live, "availableReplicas"));
  }

  private static Availability statefulSet(ObjectNode live) {
    int keptOld = live.at("/spec/updateStrategy/rollingUpdate/partition").asInt(0);
    return replicas(
        live,
        live.at("/spec/replicas").asInt(1),
        updatesOnDelete(live) ? Integer.MAX_VALUE : count(live, "updatedReplicas") + keptOld,
        count(live, "availableReplicas"));
  }

  private static Availability daemonSet(ObjectNode live) {
    return replicas(
        live,
        count(live, "desiredNumberScheduled"),
        updatesOnDelete(live) ? Integer.MAX_VALUE : count(live, "updatedNumberScheduled"),
        count(live, "numberAvailable"));
  }

  /** Its spec asks that Pods stay as they are until someone deletes them. */
  private static boolean updatesOnDelete(ObjectNode live) {
    return live.at("/spec/updateStrategy/type").asString("").equals("OnDelete");
  }

  private static Availability replicas(ObjectNode live, int wanted, int updated, int available) {
    if (!observed(live)) {
      return Availability.UNOBSERVED;
    }
    // The message has no running count, or each Pod that starts would cost a status write.
    return Availability.once(
        updated >= wanted && available >= wanted,
        "Not every replica is " + (updated < wanted ? "updated" : "available"));
  }

  private static Availability job(ObjectNode live) {
    JsonNode failed = Availability.condition(live, "Failed");
    if (Availability.holds(failed)) {
      return Availability.failed(Availability.describe(failed));
    }
    return Availability.once(
        live.at("/spec/suspend").asBoolean(false)
            || Availability.holds(Availability.condition(live, "Complete")),
        "It is not complete");
  }

  private static Availability pod(ObjectNode live) {
    return switch (live.at("/status/phase").asString("")) {
      case "Succeeded" -> Availability.AVAILABLE;
      case "Failed" -> Availability.failed("It has failed");
      default ->
          HelmHook.of(live).isPresent()
              ? Availability.pending("It is not complete")
              : Availability.once(
                  Availability.holds(Availability.condition(live, "Ready")), "It is not ready");
    };
  }

  private static boolean observed(ObjectNode live) {
    return live.at("/status/observedGeneration").asLong(0)
        >= live.at("/metadata/generation").asLong(1);
  }

  private static int count(ObjectNode live, String statusField) {
    return live.path("status").path(statusField).asInt(0);
  }
}
