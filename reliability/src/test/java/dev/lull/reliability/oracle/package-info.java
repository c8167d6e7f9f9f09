/**
 * Judges a chaos run. It is written from the documented behaviour, as pure functions of a {@link
 * dev.lull.reliability.oracle.History}, and knows only the parts of the fleet API that the run
 * uses. Each check returns its complaints.
 *
 * <p>The agent's view of a cluster may lag by any amount. So a history begins at a moment when the
 * fleet had settled, and the agent may act on any state since.
 */
package dev.lull.reliability.oracle;
