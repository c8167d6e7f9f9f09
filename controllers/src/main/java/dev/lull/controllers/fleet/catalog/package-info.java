/**
 * What a pulling member serves, in the form in which it reports that to the hub.
 *
 * <p>Internal: its types are public only because Java forces it, and any release may change them.
 */
@NullMarked
package dev.lull.controllers.fleet.catalog;

import org.jspecify.annotations.NullMarked;
