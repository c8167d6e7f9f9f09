/**
 * Tells what applying some manifests would do, and writes nothing. It runs the controllers' own
 * selection, decision and sync planner, with every write held back.
 *
 * <p>Internal: its types are public only because Java forces it, and any release may change them.
 */
@NullMarked
package dev.lull.controllers.fleet.plan;

import org.jspecify.annotations.NullMarked;
