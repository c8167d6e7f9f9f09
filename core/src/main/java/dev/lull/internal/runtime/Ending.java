package dev.lull.internal.runtime;

import dev.lull.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * How an attempt ended.
 *
 * @param outcome a retry if it failed
 */
public record Ending(Outcome outcome, @Nullable Throwable failure, boolean retried) {}
