/**
 * List-and-watch. {@code SharedInformers} counts the users of each {@code Informer}. An informer's
 * {@code Reflector} keeps its {@code Store} in step with the server, and the store puts each change
 * into every handler's {@code HandlerQueue}.
 */
@NullMarked
package dev.lull.internal.informer;

import org.jspecify.annotations.NullMarked;
