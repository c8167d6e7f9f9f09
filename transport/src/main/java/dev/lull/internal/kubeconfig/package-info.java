/**
 * Reads kubeconfigs and in-cluster settings, once for all backends, so that they behave alike.
 *
 * <p>{@link dev.lull.internal.kubeconfig.Endpoints} turns a {@link dev.lull.access.ClusterAccess}
 * into an {@link dev.lull.internal.kubeconfig.Endpoint}: the server's URL, its trust manager and
 * proxy, and a {@link dev.lull.internal.kubeconfig.CredentialProvider}. Bad input gives an {@code
 * IllegalArgumentException} that names the field and never its value.
 */
@NullMarked
package dev.lull.internal.kubeconfig;

import org.jspecify.annotations.NullMarked;
