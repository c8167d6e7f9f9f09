package dev.lull.controllers.fleet;

import dev.lull.Cluster;
import dev.lull.Controller;
import dev.lull.Manager;
import dev.lull.access.ClusterAccess;
import dev.lull.controllers.fleet.bundle.BundleChange;
import dev.lull.controllers.fleet.bundle.BundleCollector;
import dev.lull.controllers.fleet.bundle.BundleRequest;
import dev.lull.controllers.fleet.bundle.BundleWriter;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.member.MemberController;
import dev.lull.controllers.fleet.member.Members;
import dev.lull.controllers.fleet.mirror.StatusCopyController;
import dev.lull.controllers.fleet.model.MemberScope;
import dev.lull.controllers.fleet.overridestatus.OverrideController;
import dev.lull.controllers.fleet.overridestatus.PlacedContents;
import dev.lull.controllers.fleet.placement.PlacementController;
import dev.lull.controllers.fleet.placement.RecordFollower;
import dev.lull.controllers.fleet.plan.Plan;
import dev.lull.controllers.fleet.plan.Planner;
import dev.lull.controllers.fleet.pull.PullController;
import dev.lull.controllers.fleet.remote.RemoteReports;
import dev.lull.controllers.fleet.store.HubId;
import dev.lull.controllers.fleet.sync.Dispatcher;
import dev.lull.controllers.fleet.sync.MemberCleaner;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** The fleet's controllers, and what commands need of them. */
public final class Fleet {
  private Fleet() {}

  /** New controllers, all for one manager. Its field manager must be {@code lull}. */
  public static List<Controller<?>> controllers(FleetSettings settings) {
    return hubControllers(settings, /* sharded= */ false);
  }

  /**
   * As {@link #controllers}, for each replica of a manager with {@link Manager.Builder#sharding}.
   */
  public static List<Controller<?>> shardedControllers(FleetSettings settings) {
    return hubControllers(settings, /* sharded= */ true);
  }

  /**
   * The controllers of a pulling member's agent, for a manager of that member. Its field manager
   * must be {@code lull}.
   *
   * @param settings only its namespace counts, which is the agent's on the member
   * @param self leads to the member, as the manager's own access does
   */
  public static List<Controller<?>> memberControllers(FleetSettings settings, ClusterAccess self) {
    return List.of(new PullController(settings, self));
  }

  private static List<Controller<?>> hubControllers(FleetSettings settings, boolean sharded) {
    RemoteReports reports = new RemoteReports(settings, sharded);
    Dispatcher dispatcher = reports.dispatcher();
    List<Controller<?>> controllers = new ArrayList<>();
    controllers.add(reports);
    controllers.add(new MemberController(settings, dispatcher, reports, sharded));
    PlacedContents contents = new PlacedContents();
    if (sharded) {
      controllers.addAll(PlacementController.deciding(settings, dispatcher));
      controllers.addAll(RecordFollower.both(settings, dispatcher, contents));
    } else {
      controllers.addAll(PlacementController.both(settings, dispatcher, contents));
    }
    controllers.addAll(OverrideController.both(settings, contents));
    controllers.add(new BundleCollector(settings));
    controllers.add(new StatusCopyController());
    return controllers;
  }

  /**
   * What applying these placements and overrides would do. Writes nothing.
   *
   * @param hub of a manager that runs no controller
   * @throws IllegalArgumentException if a manifest is something else, or does not fit its kind
   * @throws IllegalStateException if the hub cannot be read
   */
  public static List<Plan> plan(Cluster hub, FleetSettings settings, List<ObjectNode> manifests)
      throws InterruptedException {
    return Planner.plan(hub, settings, manifests);
  }

  /**
   * What {@link #apply} would do on each member. Writes nothing.
   *
   * @param warnings hears of objects that are left out
   */
  public static List<Plan> plan(
      Cluster hub, FleetSettings settings, BundleRequest request, Consumer<String> warnings)
      throws InterruptedException {
    BundleChange change = BundleChange.of(hub, settings, request, warnings);
    change.undone(hub, settings).ifPresent(warnings);
    return Planner.plan(hub, settings, change);
  }

  /**
   * Stores a bundle on the hub, and makes it the content of a ClusterResourcePlacement.
   *
   * @param hub of a manager that runs no controller
   * @param warnings hears of objects that are left out
   * @throws IllegalArgumentException if the request is wrong; nothing has been stored then
   */
  public static BundleWriter.Applied apply(
      Cluster hub, FleetSettings settings, BundleRequest request, Consumer<String> warnings)
      throws InterruptedException {
    return BundleWriter.apply(hub, settings, request, warnings);
  }

  /**
   * Connects to a member as the controllers would. The caller closes it.
   *
   * @throws IllegalArgumentException with the cause, if there is no such member or it is refused
   */
  public static Cluster openMember(Cluster hub, FleetSettings settings, String name) {
    return Members.open(hub, settings, name);
  }

  /**
   * Removes this hub's marks from a member whose MemberCluster has been deleted.
   *
   * @param scope where the connection has rights
   * @param delete whether objects that Lull created are deleted, but for Namespaces, CRDs, PVs and
   *     PVCs
   * @return how many objects were deleted or released
   */
  public static int clearMember(
      Cluster hub, FleetSettings settings, Cluster member, MemberScope scope, boolean delete)
      throws InterruptedException {
    return MemberCleaner.clear(
        hub.refreshApis(), member, scope, HubId.read(hub, settings), settings, delete);
  }
}
