/** A short visit to the hub, for a command or for the checks before the agent starts. */
@NullMarked
package dev.lull.agent.hub;

import org.jspecify.annotations.NullMarked;
