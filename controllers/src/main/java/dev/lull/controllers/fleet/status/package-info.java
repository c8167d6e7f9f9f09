/**
 * Turns a decision and the members' reports into a placement's status. It does no I/O, and the same
 * facts always give the same status. Only here do outcomes become reasons and sentences.
 *
 * <p>Internal: its types are public only because Java forces it, and any release may change them.
 */
@NullMarked
package dev.lull.controllers.fleet.status;

import org.jspecify.annotations.NullMarked;
