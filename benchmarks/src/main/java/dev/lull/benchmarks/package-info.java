/**
 * The command. To add a workload, implement {@code Workload} and list it in {@link
 * dev.lull.benchmarks.Benchmarks}.
 */
@NullMarked
package dev.lull.benchmarks;

import org.jspecify.annotations.NullMarked;
