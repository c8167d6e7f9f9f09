/**
 * Cached discovery, in which a failed request never makes a kind look absent.
 *
 * <p>{@code DiscoveryCache} decides when to fetch, prompted by {@code ApiWatcher}. {@code
 * CatalogFetcher} makes one pass over a cluster, {@code DocumentSource} sends its requests, and
 * {@code DiscoveryDocuments} reads the replies.
 */
@NullMarked
package dev.lull.internal.discovery;

import org.jspecify.annotations.NullMarked;
