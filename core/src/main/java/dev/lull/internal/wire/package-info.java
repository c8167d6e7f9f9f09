/**
 * The part of a {@link dev.lull.spi.Transport} that is the same over any HTTP client.
 *
 * <p>A backend writes a {@link dev.lull.internal.wire.Wire}, which sends requests over one pool of
 * connections. {@link dev.lull.internal.wire.WireTransport} adds credentials, replaces the pool
 * when it is in doubt, and cancels what is open on closing. {@link dev.lull.internal.wire.Dialer}
 * makes and owns the sockets, and {@link dev.lull.internal.wire.SharedThreads} the threads.
 */
@NullMarked
package dev.lull.internal.wire;

import org.jspecify.annotations.NullMarked;
