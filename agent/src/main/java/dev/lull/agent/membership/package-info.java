/**
 * What {@code join} makes and {@code leave} removes. On the member that is an {@link
 * dev.lull.controllers.fleet.credential.Account}; on the hub, a Secret with its kubeconfig, the
 * MemberCluster, and an entry for its proxy if it has one. A member that pulls has a {@link
 * dev.lull.agent.membership.MemberAgent} in their place, and the hub a {@link
 * dev.lull.controllers.fleet.credential.HubAccount}.
 */
@NullMarked
package dev.lull.agent.membership;

import org.jspecify.annotations.NullMarked;
