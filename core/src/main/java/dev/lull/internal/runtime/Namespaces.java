package dev.lull.internal.runtime;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableSortedSet;
import java.util.Collection;
import java.util.Set;

/**
 * Every namespace, or a set of them.
 *
 * @param names empty unless it is limited
 */
record Namespaces(boolean limited, Set<String> names) {
  static final Namespaces ALL = new Namespaces(false, Set.of());

  static Namespaces of(Collection<String> names) {
    for (String name : names) {
      checkArgument(
          name.matches("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?"),
          "'%s' is no namespace's name. Give each name alone; for all, do not call namespaces()",
          name);
    }
    return new Namespaces(true, ImmutableSortedSet.copyOf(names));
  }

  boolean contains(String namespace) {
    return !limited || names.contains(namespace);
  }
}
