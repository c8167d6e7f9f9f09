/**
 * Everything that is done on a member.
 *
 * <p>A placement's reconcile hands each member an {@link dev.lull.controllers.fleet.delivery.Order}
 * through the {@link dev.lull.controllers.fleet.delivery.Dispatch}, and later finds a {@link
 * dev.lull.controllers.fleet.delivery.Report} there. It never waits: each member's {@link
 * dev.lull.controllers.fleet.delivery.Courier} has its own queue.
 *
 * <p>One {@code Pass} brings one placement in line on one member. {@code Verdict} decides what an
 * object needs and {@code ObjectSync} writes it. {@code Sweep} deletes, and {@code Marks} says what
 * it may. {@code Eviction} clears a member that has left.
 *
 * <p>Internal: its types are public only because Java forces it, and any release may change them.
 */
@NullMarked
package dev.lull.controllers.fleet.delivery;

import org.jspecify.annotations.NullMarked;
