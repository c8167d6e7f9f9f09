/**
 * Connects to member clusters.
 *
 * <p>A member's kubeconfig is untrusted, so {@code KubeconfigAllowList} builds a new one from the
 * few fields that are safe. A {@code MemberConnection} is one connection made from it, and the
 * {@link dev.lull.controllers.fleet.member.MemberController} keeps one for each MemberCluster,
 * checks which cluster it leads to, and reports on it. A {@code TokenRenewer} keeps the token that
 * {@code join} stored from expiring.
 *
 * <p>Internal: its types are public only because Java forces it, and any release may change them.
 */
@NullMarked
package dev.lull.controllers.fleet.member;

import org.jspecify.annotations.NullMarked;
