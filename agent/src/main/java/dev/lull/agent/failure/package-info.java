/** How the agent ends when it cannot go on: with one line, and an exit code that says why. */
@NullMarked
package dev.lull.agent.failure;

import org.jspecify.annotations.NullMarked;
