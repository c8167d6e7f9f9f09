/** The agent's log: one line for each entry, plain or JSON, on standard error. */
@NullMarked
package dev.lull.agent.log;

import org.jspecify.annotations.NullMarked;
