/**
 * What surrounds a manager in production. {@link dev.lull.server.Operator} is the whole of it:
 * leader election, probes, metrics, {@link dev.lull.server.Webhook webhooks} and their
 * certificates. {@link dev.lull.server.Server} is the probes, metrics and explain alone.
 */
@NullMarked
package dev.lull.server;

import org.jspecify.annotations.NullMarked;
