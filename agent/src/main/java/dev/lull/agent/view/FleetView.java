package dev.lull.agent.view;

import dev.lull.controllers.fleet.api.Decision;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.api.MemberPlacementStatus;
import dev.lull.controllers.fleet.api.MemberStatus;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.PlacementStatus;
import dev.lull.model.Condition;
import dev.lull.model.Key;
import dev.lull.model.Metadata;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
  /** The reasons of an unmet condition that time or a person's choice explains, and no fault. */
  private static final Set<String> WAITING =
      Set.of("NotAvailableYet", "Pending", "Removing", "HandingOver", "Suspended");

  private static final Set<String> DIFFERING = Set.of("Differs", "Drifted", "NotTakenOver");

  /**
   * A MemberCluster.
   *
   * @param cause why it is not ready; else empty
   */
  public record Member(String name, boolean ready, String kubernetesVersion, String cause) {}

  /**
   * A placement.
   *
   * @param namespace empty for a ClusterResourcePlacement
   * @param revision its newest
   * @param cause why it is not ready; else empty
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
   */
  public record Cell(String member, State state, long revision, String cause) {}

  /** How far a placement has come on a member. */
  public enum State {
    /** The newest revision is applied and available. */
    Ready,
    /** An older revision is applied and available, and the rollout has yet to reach it. */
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
        unmet(status.conditions(), "Ready").map(FleetView::describe).orElse(""));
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
              ? holding(member, here, status.revision())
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
        List.copyOf(cells));
  }

  private static Cell holding(Member member, MemberPlacementStatus here, long newest) {
    BiFunction<State, String, Cell> cell =
        (state, cause) -> new Cell(member.name(), state, here.revision(), cause);
    Optional<Condition> unmet =
        unmet(here.conditions(), "Applied").or(() -> unmet(here.conditions(), "Available"));
    Optional<MemberPlacementStatus.Differing> differing =
        Stream.concat(here.driftedPlacements().stream(), here.diffedPlacements().stream())
            .findFirst();
    if (!member.ready()) {
      return cell.apply(State.Unreachable, member.cause());
    } else if (differing.isPresent()
        && (unmet.isEmpty() || DIFFERING.contains(unmet.get().reason()))) {
      return cell.apply(State.Differs, describe(differing.get()));
    } else if (unmet.isPresent()) {
      return cell.apply(
          isFailure(unmet.get()) ? State.Failed : State.Pending, describe(unmet.get()));
    }
    return here.revision() < newest
        ? cell.apply(State.Behind, "The rollout of revision " + newest + " has not reached it")
        : cell.apply(State.Ready, "");
  }

  private static Cell notHolding(Member member, @Nullable Decision decision, PlacementStatus all) {
    boolean complete = all.placementStatuses().size() >= all.totals().holding();
    if (decision != null && !decision.picked()) {
      return new Cell(member.name(), State.NotPicked, 0, decision.message());
    } else if (!complete) {
      return new Cell(member.name(), State.Unlisted, 0, "Status has no room for this member");
    }
    return decision == null
        ? new Cell(member.name(), State.NotPicked, 0, "")
        : new Cell(member.name(), State.Pending, 0, "It is picked, and holds no revision yet");
  }

  private static boolean isFailure(Condition unmet) {
    return unmet.status().equals("False") && !WAITING.contains(unmet.reason());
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
