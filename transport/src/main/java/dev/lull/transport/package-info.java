/**
 * Makes a {@link dev.lull.spi.Transport} of any HTTP client, so that a kubeconfig means the same on
 * every backend.
 *
 * <p>A backend writes an {@link dev.lull.transport.HttpAdapter}, which sends one request through
 * its client. A {@link dev.lull.transport.Dialer} reads the kubeconfig and tells the adapter how to
 * connect. {@link dev.lull.transport.PooledTransport} makes a transport of the two.
 */
@NullMarked
package dev.lull.transport;

import org.jspecify.annotations.NullMarked;
