/** What every workload uses: sizes, rounds, fresh JVMs, samples and the report. */
@NullMarked
package dev.lull.benchmarks.harness;

import org.jspecify.annotations.NullMarked;
