/** The measured programs that use Java Operator SDK. */
@NullMarked
package dev.lull.benchmarks.sdk;

import org.jspecify.annotations.NullMarked;
