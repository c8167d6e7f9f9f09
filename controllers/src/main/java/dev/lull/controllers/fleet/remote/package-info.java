/**
 * Carries work to a member that is served by another process, and its reports back, in Secrets on
 * the hub. That process is a pulling member's own agent, or another replica of a sharded agent.
 *
 * <p>An {@code OrderWriter} keeps all of a pulling member's work, as one {@code MemberWork}, in its
 * {@code WorkSecrets}. A replica needs none, since it reads the placements' records. All that a
 * member reports is one {@code ReportSheet}. A pulling member's {@code ReportWriter} stores its
 * own, and a replica's {@code BatchWriter} stores those of all its members together. {@code
 * RemoteReports} reads both. A {@code Pacer} gathers the changes of many placements into one write.
 *
 * <p>Internal: its types are public only because Java forces it, and any release may change them.
 */
@NullMarked
package dev.lull.controllers.fleet.remote;

import org.jspecify.annotations.NullMarked;
