/**
 * What a backend supplies. Controllers never use this package.
 *
 * <p>A {@link dev.lull.spi.Backend} opens a {@link dev.lull.spi.Connection}, which supplies
 * informers, work queues, status patching, discovery and object writes. It builds them by joining
 * its client's {@link dev.lull.spi.Transport} to the shared machinery in {@code dev.lull.internal}.
 * This package follows that machinery, so a backend is built for one version of {@code core}.
 */
@NullMarked
package dev.lull.spi;

import org.jspecify.annotations.NullMarked;
