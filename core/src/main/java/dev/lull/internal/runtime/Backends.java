package dev.lull.internal.runtime;

import static com.google.common.base.Preconditions.checkArgument;

import dev.lull.access.ClusterAccess;
import dev.lull.spi.Backend;
import java.util.List;
import java.util.ServiceLoader;

/** Picks among the backends on the classpath. */
final class Backends {
  private Backends() {}

  /** The backend of an existing client; else the named one; else the only one. */
  static Backend pick(String name, ClusterAccess access) {
    List<Backend> all =
        ServiceLoader.load(Backend.class, Backend.class.getClassLoader()).stream()
            .map(ServiceLoader.Provider::get)
            .toList();
    List<String> names = all.stream().map(Backend::name).sorted().toList();
    checkArgument(
        !all.isEmpty(),
        "No backend is on the classpath; add lull-backend-official or lull-backend-fabric8");
    checkArgument(
        name.isEmpty() || names.contains(name),
        "There is no backend '%s'; choose from %s",
        name,
        names);
    if (access instanceof ClusterAccess.ExistingClient existing) {
      return all.stream()
          .filter(backend -> backend.accepts(existing.client()))
          .findFirst()
          .orElseThrow(
              () ->
                  new IllegalArgumentException(
                      "None of the backends " + names + " can use " + access));
    }
    checkArgument(!name.isEmpty() || all.size() == 1, "Choose one of the backends %s", names);
    return all.stream()
        .filter(backend -> name.isEmpty() || backend.name().equals(name))
        .findFirst()
        .orElseThrow();
  }
}
