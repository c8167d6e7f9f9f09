/**
 * The immutable values that the fleet's parts pass to each other. Nothing here does I/O.
 *
 * <p>The hub gives a {@code Proposal} of {@code Content}. The {@code PlacementRecord} keeps it as a
 * {@code Revision}, and has an {@code Assignment} for each member. A member is handed that as
 * {@code Work}, and answers with a {@code MemberReport}.
 *
 * <p>Internal: its types are public only because Java forces it, and any release may change them.
 */
@NullMarked
package dev.lull.controllers.fleet.model;

import org.jspecify.annotations.NullMarked;
