/**
 * Reads a placement's stored revisions for commands and the status page. It writes nothing.
 *
 * <p>Internal: its types are public only because Java forces it, and any release may change them.
 */
@NullMarked
package dev.lull.controllers.fleet.history;

import org.jspecify.annotations.NullMarked;
