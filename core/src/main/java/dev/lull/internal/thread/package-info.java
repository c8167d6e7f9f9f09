/** Nothing outlives its owner: every thread and timer belongs to a {@code Scope}. */
@NullMarked
package dev.lull.internal.thread;

import org.jspecify.annotations.NullMarked;
