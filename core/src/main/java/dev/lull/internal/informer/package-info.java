/**
 * List-and-watch, written once. {@code SharedInformers} counts who uses each {@code Informer}. In
 * one, the {@code Watcher} keeps the {@code Store} in step with the server, and the store puts each
 * change into every handler's {@code Mailbox}.
 */
@NullMarked
package dev.lull.internal.informer;

import org.jspecify.annotations.NullMarked;
