/** Which replica may write: leader election on a Lease, or shards on one Lease each. */
@NullMarked
package dev.lull.internal.leader;

import org.jspecify.annotations.NullMarked;
