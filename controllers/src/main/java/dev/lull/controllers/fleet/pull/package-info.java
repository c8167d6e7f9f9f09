/**
 * The agent of a pulling member. {@code PullController} follows the hub's credential and the work,
 * and gives that to the same worker that serves a pushed member. {@code Uplink} sends the reports
 * and the heartbeat, and {@code HubQuestions} has the hub approve each delete.
 *
 * <p>Internal: its types are public only because Java forces it, and any release may change them.
 */
@NullMarked
package dev.lull.controllers.fleet.pull;

import org.jspecify.annotations.NullMarked;
