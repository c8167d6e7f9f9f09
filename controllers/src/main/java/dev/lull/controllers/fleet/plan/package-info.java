/**
 * Tells what applying some manifests would do, and writes nothing. It runs the controllers' own
 * selection, scheduler and passes, with every write held back.
 */
@NullMarked
package dev.lull.controllers.fleet.plan;

import org.jspecify.annotations.NullMarked;
