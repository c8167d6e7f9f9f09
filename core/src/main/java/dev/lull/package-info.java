/**
 * Controllers, and the manager that runs them.
 *
 * <p>Implement {@link dev.lull.Controller}, say in its {@link dev.lull.Declaration} what it watches
 * and writes, and hand it to a {@link dev.lull.Manager}. Each reconcile gets a {@link
 * dev.lull.Context}, whose reads come from a {@link dev.lull.Cache} and whose writes are sent only
 * if they change something. A {@link dev.lull.Source} narrows what is cached. {@link
 * dev.lull.Cluster} holds the rest: other writes, and watches, {@link dev.lull.Loop loops} and
 * clusters that come and go at run time.
 *
 * <p>Users implement {@code Controller}, {@code Declaration.CleanUp}, {@code Listener} and {@code
 * Loop.Task}. Only Lull implements the other interfaces, and may add methods to them.
 */
@NullMarked
package dev.lull;

import org.jspecify.annotations.NullMarked;
