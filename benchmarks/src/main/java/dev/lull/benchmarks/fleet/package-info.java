/** The workloads of the agent's fleet controllers, and the simulated members of the larger ones. */
@NullMarked
package dev.lull.benchmarks.fleet;

import org.jspecify.annotations.NullMarked;
