/**
 * What {@code join} makes and {@code leave} removes. On the member that is an {@link
 * dev.lull.agent.membership.Account}; on the hub, a Secret with its kubeconfig, and the
 * MemberCluster.
 */
@NullMarked
package dev.lull.agent.membership;

import org.jspecify.annotations.NullMarked;
