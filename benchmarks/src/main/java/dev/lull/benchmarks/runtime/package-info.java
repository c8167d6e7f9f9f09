/** The workloads of Lull's cache and work loop, and the objects that they load. */
@NullMarked
package dev.lull.benchmarks.runtime;

import org.jspecify.annotations.NullMarked;
