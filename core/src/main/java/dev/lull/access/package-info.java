/** How to reach a cluster and prove who is asking: kubeconfigs and in-cluster settings. */
@NullMarked
package dev.lull.access;

import org.jspecify.annotations.NullMarked;
