/** Runs single reconciles with no cluster. Start at {@link dev.lull.testkit.harness.Harness}. */
@NullMarked
package dev.lull.testkit.harness;

import org.jspecify.annotations.NullMarked;
