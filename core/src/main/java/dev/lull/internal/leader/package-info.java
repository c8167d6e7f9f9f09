/** Which replica may write: leader election on a Lease. */
@NullMarked
package dev.lull.internal.leader;

import org.jspecify.annotations.NullMarked;
