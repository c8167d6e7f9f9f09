package dev.lull.maven;

import com.google.common.collect.ImmutableSet;
import com.google.errorprone.annotations.FormatMethod;
import java.util.Set;

/**
 * Where a node is in a kind's schema.
 *
 * @param path such as {@code .spec.ports[*].name}; empty for the root
 * @param inClientModel whether it is a part of one of a client's model classes
 * @param enclosing the references that were followed to get here
 */
record Place(Class<?> kind, String path, boolean inClientModel, Set<String> enclosing) {
  static Place root(Class<?> kind) {
    return new Place(kind, "", false, Set.of("#"));
  }

  Place field(String name, boolean ofClientModel) {
    return new Place(kind, path + "." + name, ofClientModel, enclosing);
  }

  Place items() {
    return new Place(kind, path + "[*]", inClientModel, enclosing);
  }

  Place inside(String reference) {
    return new Place(
        kind,
        path,
        inClientModel,
        ImmutableSet.<String>builder().addAll(enclosing).add(reference).build());
  }

  boolean inStatus() {
    return path.matches("\\.status([.\\[].*)?");
  }

  @FormatMethod
  BuildFailure failure(String format, Object... arguments) {
    return new BuildFailure(
        "%s%s: %s",
        kind.getName(), path.isEmpty() ? "" : " at " + path, format.formatted(arguments));
  }

  @FormatMethod
  void check(boolean holds, String format, Object... arguments) {
    if (!holds) {
      throw failure(format, arguments);
    }
  }
}
