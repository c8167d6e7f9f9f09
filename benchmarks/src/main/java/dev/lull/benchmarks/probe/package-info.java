/**
 * What runs inside every measured JVM. Java Operator SDK's module compiles it too, so it may use
 * only the JDK and what fabric8 7 and 8 have in common.
 */
@NullMarked
package dev.lull.benchmarks.probe;

import org.jspecify.annotations.NullMarked;
