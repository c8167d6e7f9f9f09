/** What the agent and a command cost when there is next to nothing to do. */
@NullMarked
package dev.lull.benchmarks.footprint;

import org.jspecify.annotations.NullMarked;
