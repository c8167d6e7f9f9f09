package dev.lull.agent.view;

import dev.lull.controllers.fleet.api.Decision;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.api.MemberPlacementStatus;
import dev.lull.controllers.fleet.api.MemberStatus;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.PlacementStatus;
import dev.lull.controllers.fleet.api.RolloutStatus;
import dev.lull.controllers.fleet.api.WorkloadStatus;
import dev.lull.controllers.fleet.model.Reasons;
import dev.lull.model.Condition;
import dev.lull.model.Key;
import dev.lull.model.Metadata;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Placements by members, with the first cause of whatever is not ready. Its text comes from
 * clusters, so whoever shows it must escape it.
 *
 * @param members by name
 * @param placements by namespace and name
 */
public record FleetView(List<Member> members, List<Row> placements) {
  private static final String RESUME =
      "kubectl patch %s %s --type merge -p '{\"spec\": {\"suspend\": false}}'";

  /**
   * A MemberCluster.
   *
   * @param cause why it is not ready; else empty
   * @param warning why its token is not renewed; else empty
   */
  public record Member(
      String name, boolean ready, String kubernetesVersion, String cause, String warning) {}

  /**
   * A placement.
   *
   * @param namespace empty for a ClusterResourcePlacement
   * @param revision its newest
   * @param cause why it is not ready; else empty
   * @param phase see {@link FleetView#phase}
   * @param command what moves things on; empty if nothing needs doing
   * @param cells one for each of {@link FleetView#members}, in their order
   */
  public record Row(
      String kind,
      String namespace,
      String name,
      boolean ready,
      long revision,
      PlacementStatus.Totals totals,
      String cause,
      String phase,
      RolloutStatus rollout,
      String command,
      List<Cell> cells) {
    /** {@code web}, or {@code shop/web} for a ResourcePlacement. */
    public String title() {
      return Key.of(namespace, name).toString();
    }
  }

  /**
   * A placement on a member.
   *
   * @param revision the one that the member holds; 0 for none
   * @param cause the first reason for any state but {@code Ready}
   * @param workloads the first of {@code workloadTotal}
   */
  public record Cell(
      String member,
      State state,
      long revision,
      String cause,
      List<WorkloadStatus> workloads,
      int workloadTotal) {
    /** Of a member that holds nothing, as far as is known. */
    Cell(String member, State state, String cause) {
      this(member, state, 0, cause, List.of(), 0);
    }
  }

  /** How far a placement has come on a member. */
  public enum State {
    /** The revision that members are being given is applied and available. */
    Ready,
    /** Another revision is applied and available, and the rollout has yet to reach it. */
    Behind,
    /** It is being applied or removed, or is not available yet. */
    Pending,
    /** Objects on the member differ from the hub's, and are left so. */
    Differs,
    /** Something could not be applied, or has failed. */
    Failed,
    /** The member is not ready, so what was last known of it may be out of date. */
    Unreachable,
    /** The scheduler did not pick it. */
    NotPicked,
    /** The placement's status, whose lists are capped, does not say. */
    Unlisted
  }

  /** The view of these objects. */
  public static FleetView of(
      Collection<MemberCluster> clusters, Collection<? extends Placement> placements) {
    List<Member> members =
        clusters.stream()
            .map(FleetView::member)
            .sorted(Comparator.comparing(Member::name))
            .toList();
    return new FleetView(
        members,
        placements.stream()
            .map(placement -> row(placement, members))
            .sorted(Comparator.comparing(Row::namespace).thenComparing(Row::name))
            .toList());
  }

  /** The view of one member. */
  public static Member member(MemberCluster cluster) {
    MemberStatus status = cluster.status();
    return new Member(
        cluster.metadata().name(),
        status.ready(),
        status.kubernetesVersion(),
        unmet(status.conditions(), "Ready").map(FleetView::describe).orElse(""),
        unmet(status.conditions(), "TokenRenewed")
            .filter(condition -> condition.status().equals("False"))
            .map(FleetView::describe)
            .orElse(""));
  }

  private static Row row(Placement placement, List<Member> members) {
    Metadata metadata = placement.metadata();
    PlacementStatus status = placement.status();
    Optional<String> cause = unmet(status.conditions(), "Ready").map(FleetView::describe);
    if (metadata.deletionTimestamp() != null) {
      cause = cause.or(() -> Optional.of("It is being deleted"));
    } else if (cause.isEmpty() && status.observedGeneration() < metadata.generation()) {
      cause = Optional.of("No agent has seen its latest edit");
    }
    Map<String, MemberPlacementStatus> held =
        byMember(status.placementStatuses(), MemberPlacementStatus::clusterName);
    Map<String, Decision> decisions = byMember(status.decisions(), Decision::clusterName);
    List<Cell> cells = new ArrayList<>();
    for (Member member : members) {
      MemberPlacementStatus here = held.get(member.name());
      cells.add(
          here != null
              ? holding(member, here, target(status))
              : notHolding(member, decisions.get(member.name()), status));
    }
    return new Row(
        placement.kind(),
        metadata.namespace(),
        metadata.name(),
        cause.isEmpty(),
        status.revision(),
        status.totals(),
        cause.orElse(""),
        phase(placement),
        status.rollout(),
        command(placement),
        List.copyOf(cells));
  }

  /**
   * The revision that members are being given. A pause or an update run keeps it from the newest.
   */
  public static long target(PlacementStatus status) {
    return status.rollout().revision() > 0 ? status.rollout().revision() : status.revision();
  }

  /** The rollout's phase, or {@code Deleting}. */
  public static String phase(Placement placement) {
    return placement.metadata().deletionTimestamp() != null
        ? "Deleting"
        : placement.status().rollout().phase().name();
  }

  /** A placement that is being deleted keeps the status of its last rollout, which is over. */
  private static String command(Placement placement) {
    RolloutStatus rollout = placement.status().rollout();
    boolean deleting = placement.metadata().deletionTimestamp() != null;
    if (placement.spec().suspend() && (deleting || rollout.phase() == RolloutStatus.Phase.Paused)) {
      Key key = placement.key();
      return RESUME.formatted(
          key.namespace().isEmpty() ? "crp" : "-n " + key.namespace() + " rp", key.name());
    }
    return deleting ? "" : rollout.command();
  }

  /** The worst state that applies. */
  private static Cell holding(Member member, MemberPlacementStatus here, long target) {
    BiFunction<State, String, Cell> cell =
        (state, cause) ->
            new Cell(
                member.name(),
                state,
                here.revision(),
                cause,
                here.workloads(),
                here.workloadTotal());
    Optional<Condition> unmet =
        unmet(here.conditions(), "Applied").or(() -> unmet(here.conditions(), "Available"));
    Optional<String> fault =
        unmet
            .filter(FleetView::isFailure)
            .map(FleetView::describe)
            .or(
                () ->
                    here.failedPlacements().stream()
                        .filter(failed -> MemberPlacementStatus.Failed.isFault(failed.reason()))
                        .map(failed -> failed.object() + ": " + failed.message())
                        .findFirst());
    Optional<MemberPlacementStatus.Differing> differing =
        Stream.concat(here.driftedPlacements().stream(), here.diffedPlacements().stream())
            .findFirst();
    if (!member.ready()) {
      return cell.apply(State.Unreachable, member.cause());
    } else if (fault.isPresent()) {
      int others = here.failedTotal() - 1;
      return cell.apply(
          State.Failed,
          fault.get() + (others > 0 ? " (and " + others + " more)" : "") + unpruned(here));
    } else if (here.driftedTotal() + here.diffedTotal() > 0) {
      return cell.apply(
          State.Differs,
          differing.map(FleetView::describe).orElse("Objects differ from the hub's"));
    } else if (unmet.isPresent()) {
      String cause = describe(unmet.get());
      return cell.apply(State.Pending, cause.equals("Pending") ? "It has not reported yet" : cause);
    }
    return here.revision() != target
        ? cell.apply(State.Behind, "The rollout of revision " + target + " has not reached it")
        : cell.apply(State.Ready, "");
  }

  private static String unpruned(MemberPlacementStatus here) {
    List<MemberPlacementStatus.Failed> staying =
        here.skippedPlacements().stream()
            .filter(skipped -> skipped.reason().equals(Reasons.NOT_PRUNED_YET))
            .toList();
    if (staying.isEmpty()) {
      return "";
    }
    boolean lacksKind =
        here.failedPlacements().stream().anyMatch(it -> it.reason().equals(Reasons.NOT_SERVED));
    return "; "
        + staying.get(0).object()
        + (staying.size() > 1 ? " and others stay" : " stays")
        + " meanwhile"
        + (lacksKind ? ". Add the kind there, or keep its objects off with a Delete override" : "");
  }

  private static Cell notHolding(Member member, @Nullable Decision decision, PlacementStatus all) {
    PlacementStatus.Totals totals = all.totals();
    if (decision != null && !decision.picked()) {
      return new Cell(member.name(), State.NotPicked, decision.message());
    } else if (all.placementStatuses().size() < totals.holding()) {
      return new Cell(member.name(), State.Unlisted, "Status has no room for this member");
    } else if (decision != null) {
      return new Cell(member.name(), State.Pending, "It is picked, and holds no revision yet");
    }
    return new Cell(
        member.name(),
        State.NotPicked,
        all.decisions().size() < totals.picked() + totals.refused()
            ? "Status has no room for the reason"
            : "The scheduler has not considered it yet");
  }

  private static boolean isFailure(Condition unmet) {
    return unmet.status().equals("False") && MemberPlacementStatus.Failed.isFault(unmet.reason());
  }

  /** The condition of that type, unless it holds. */
  private static Optional<Condition> unmet(List<Condition> conditions, String type) {
    return conditions.stream()
        .filter(condition -> condition.type().equals(type))
        .findFirst()
        .or(() -> Optional.of(Condition.unknown(type, "", "No agent has reported on it yet")))
        .filter(condition -> !condition.holds());
  }

  private static String describe(Condition condition) {
    return condition.message().isEmpty() ? condition.reason() : condition.message();
  }

  private static String describe(MemberPlacementStatus.Differing differing) {
    return differing.object()
        + " differs"
        + differing.differences().stream().findFirst().map(at -> " at " + at.path()).orElse("");
  }

  private static <T> Map<String, T> byMember(List<T> entries, Function<T, String> member) {
    return entries.stream()
        .collect(Collectors.toMap(member, each -> each, (first, again) -> first));
  }
}
