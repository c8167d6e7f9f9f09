/**
 * Reads kubeconfigs and in-cluster settings, once for all backends, so that they behave alike.
 *
 * <p>{@link dev.lull.internal.kubeconfig.Endpoints} turns a {@link dev.lull.access.ClusterAccess}
 * into an {@link dev.lull.internal.kubeconfig.Endpoint}: where the server is, whom to trust, and a
 * source of {@link dev.lull.internal.kubeconfig.Credentials} that is asked before every request.
 * Bad input gives an {@code IllegalArgumentException} that names the field and never its value.
 */
@NullMarked
package dev.lull.internal.kubeconfig;

import org.jspecify.annotations.NullMarked;
