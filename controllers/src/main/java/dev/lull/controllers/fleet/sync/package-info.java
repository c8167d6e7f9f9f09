/**
 * Everything that is done on a member. It knows that member's work, and nothing of the hub's
 * objects.
 *
 * <p>A placement's reconcile leaves a {@code WorkOrder} with the {@code Dispatcher}, and later
 * finds reports there. It never waits: each {@code MemberWorker} has its own queue.
 *
 * <p>One {@code SyncPass} brings one placement in line on one member. The pure {@code SyncPlanner}
 * gives each object's {@code Step}; {@code ObjectApplier} and {@code Pruner} take the steps, and
 * {@code Marks} says which objects are whose.
 *
 * <p>Internal: its types are public only because Java forces it, and any release may change them.
 */
@NullMarked
package dev.lull.controllers.fleet.sync;

import org.jspecify.annotations.NullMarked;
