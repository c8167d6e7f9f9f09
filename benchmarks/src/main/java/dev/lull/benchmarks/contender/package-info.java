/** The measured programs: each does one job with one library, as a user of that library would. */
@NullMarked
package dev.lull.benchmarks.contender;

import org.jspecify.annotations.NullMarked;
