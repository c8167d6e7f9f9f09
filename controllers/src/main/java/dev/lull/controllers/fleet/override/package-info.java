/**
 * Makes each member's variant of a revision's objects. No function changes a tree that it is given.
 *
 * <p>Internal: its types are public only because Java forces it, and any release may change them.
 */
@NullMarked
package dev.lull.controllers.fleet.override;

import org.jspecify.annotations.NullMarked;
