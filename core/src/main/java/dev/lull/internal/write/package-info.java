/**
 * Sends a write only if it changes something. {@code ObjectWriter} and {@code MergingStatusPatcher}
 * compare first, using the pure {@code Intent} and {@code StatusMerge}. {@code LiveObjects} gives
 * them the newest known state, and puts every answer into the caches.
 */
@NullMarked
package dev.lull.internal.write;

import org.jspecify.annotations.NullMarked;
