/**
 * The interfaces between Lull's runtime and a backend. Controllers never use this package.
 *
 * <p>A {@link dev.lull.spi.Backend} opens a {@link dev.lull.spi.Transport} over its client, and
 * makes four services for each cluster: {@link dev.lull.spi.Discovery}, {@link
 * dev.lull.spi.Informers}, {@link dev.lull.spi.WorkQueues} and {@link dev.lull.spi.StatusPatcher}.
 * The package {@code dev.lull.spi.support} has an implementation of each. An application can put
 * its own in place of any of the four with {@code Manager.Builder.replace}.
 */
@NullMarked
package dev.lull.spi;

import org.jspecify.annotations.NullMarked;
