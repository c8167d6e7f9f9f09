/**
 * Test controllers against real Kubernetes API servers.
 *
 * <p>Start at {@link dev.lull.testkit.TestCluster}, or let {@link dev.lull.testkit.SharedCluster}
 * inject one. A cluster hands out a {@link dev.lull.testkit.Kubeconfig} for the code under test, an
 * {@link dev.lull.testkit.Admin} for setting the scene, and its {@link dev.lull.testkit.AuditLog},
 * which shows what the server really received.
 *
 * <p>A {@link dev.lull.testkit.Relay} stands in front of a cluster and breaks the network, or
 * injects a {@link dev.lull.testkit.Fault} into chosen requests. {@link dev.lull.testkit.Leaks}
 * finds threads and sockets left behind, and {@link dev.lull.testkit.ArchitectureRules} keeps
 * controllers away from clients.
 */
@NullMarked
package dev.lull.testkit;

import org.jspecify.annotations.NullMarked;
