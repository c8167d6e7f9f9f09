/**
 * What Lull knows about Kubernetes' kinds, in pure functions over JSON trees: which objects are
 * never placed, what the hub set for itself, what the member owns, what is immutable, the order of
 * writes, when an object is available, and how two objects differ. No public function changes a
 * tree that it is given.
 *
 * <p>Each built-in kind has one {@code KindRules}, in the table of its family, such as {@code
 * WorkloadKinds}. The public classes ask those.
 *
 * <p>Internal: its types are public only because Java forces it, and any release may change them.
 */
@NullMarked
package dev.lull.controllers.fleet.kinds;

import org.jspecify.annotations.NullMarked;
