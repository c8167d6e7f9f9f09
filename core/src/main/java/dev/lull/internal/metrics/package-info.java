/** Meters that leave the registry with their owner. */
@NullMarked
package dev.lull.internal.metrics;

import org.jspecify.annotations.NullMarked;
