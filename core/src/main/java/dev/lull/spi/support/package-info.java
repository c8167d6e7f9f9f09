/**
 * Lull's implementations of the four services, so that each guarantee is written once. They work
 * over any {@link dev.lull.spi.Transport}; {@code lull-transport} makes one of an HTTP client.
 */
@NullMarked
package dev.lull.spi.support;

import org.jspecify.annotations.NullMarked;
