/**
 * The manager at work. {@code RunningManager} holds the Lease and a {@code ClusterRuntime} for each
 * cluster. There a {@code ControllerRunner} feeds each controller's queue, and a {@code
 * Reconciliation} handles each key. Every write passes through {@code ClusterView}, which checks it
 * against the controller's declarations.
 */
@NullMarked
package dev.lull.internal.runtime;

import org.jspecify.annotations.NullMarked;
