/** What a server serves, and which parts of that are in doubt. */
@NullMarked
package dev.lull.discovery;

import org.jspecify.annotations.NullMarked;
