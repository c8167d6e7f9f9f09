/**
 * Carries work to a member that is served by another process, and its reports back, in Secrets on
 * the hub. That process is a pulling member's own agent, or another replica of a sharded agent.
 *
 * <p>An {@code OrderWriter} keeps all of a pulling member's work, as one {@code MemberWork}, in its
 * {@code WorkSecrets}. A replica needs none, since it reads the placements' records. Both have a
 * {@code ReportWriter} store one {@code ReportSheet} for the member, which {@code RemoteReports}
 * reads and does not trust. A {@code Pacer} gathers the changes of many placements into one write.
 *
 * <p>Internal: its types are public only because Java forces it, and any release may change them.
 */
@NullMarked
package dev.lull.controllers.fleet.remote;

import org.jspecify.annotations.NullMarked;
