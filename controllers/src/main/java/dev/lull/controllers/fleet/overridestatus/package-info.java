/**
 * Tells in each override's status what it matches, and where it fails. Nothing here bears on what a
 * member is sent.
 *
 * <p>Internal: its types are public only because Java forces it, and any release may change them.
 */
@NullMarked
package dev.lull.controllers.fleet.overridestatus;

import org.jspecify.annotations.NullMarked;
