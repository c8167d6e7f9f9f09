/**
 * Reads what placements select from the hub, and proposes it as their content.
 *
 * <p>The {@code ChangeDetector} follows discovery, watches what the selectors need, and says when a
 * run of edits is over. {@code Selection} finds and cleans the objects. {@code Retention} keeps
 * those that are not found but may be missing by accident: an object leaves the content only when
 * it is certainly and deliberately gone. {@code Assembly} adds what is inside envelopes, and the
 * placement's bundle.
 *
 * <p>Internal: its types are public only because Java forces it, and any release may change them.
 */
@NullMarked
package dev.lull.controllers.fleet.source;

import org.jspecify.annotations.NullMarked;
