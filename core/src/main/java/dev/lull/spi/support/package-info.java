/**
 * The parts from which a backend is composed, so that each guarantee is written once.
 *
 * <p>A backend writes an {@link dev.lull.spi.support.HttpAdapter}, which sends one request through
 * its client. A {@link dev.lull.spi.support.Dialer} reads the kubeconfig and tells the adapter how
 * to connect. {@link dev.lull.spi.support.PooledTransport} makes a transport of the two. {@link
 * dev.lull.spi.support.BuildingBlocks} has the four services, which work over any transport.
 */
@NullMarked
package dev.lull.spi.support;

import org.jspecify.annotations.NullMarked;
