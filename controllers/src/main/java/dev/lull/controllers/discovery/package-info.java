/**
 * Merged discovery for a cluster and its extension servers, and how clusters' APIs differ.
 *
 * <p>{@link dev.lull.controllers.discovery.MergedDiscovery} is the way in. Its controller
 * reconciles APIServices. A {@code CheckSchedule} says when each is checked, and an {@code
 * ExtensionClient} asks its server. {@code GroupVersionMerge} orders what they found together with
 * the hub's own group-versions, and {@code DiscoveryDocuments} renders the result for HTTP. {@link
 * dev.lull.controllers.discovery.ApiComparison} stands apart: it compares catalogs.
 */
@NullMarked
package dev.lull.controllers.discovery;

import org.jspecify.annotations.NullMarked;
