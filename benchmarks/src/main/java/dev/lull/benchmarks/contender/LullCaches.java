package dev.lull.benchmarks.contender;

import dev.lull.Manager;
import dev.lull.Source;
import dev.lull.benchmarks.probe.Caches;
import dev.lull.model.Change;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Lull's informers, with every setting at its default. A third argument names the backend. */
public final class LullCaches extends Caches {
  private static final Map<String, Kind> KINDS =
      Map.of(
          "pods", Kind.of("v1", "Pod"),
          "deployments", Kind.of("apps/v1", "Deployment"),
          "configmaps", Kind.of("v1", "ConfigMap"),
          "secrets", Kind.of("v1", "Secret"),
          "routes", Kind.of("bench.lull.dev/v1", "Route"));

  private final String backend;

  private LullCaches(String backend) {
    this.backend = backend;
  }

  /** See {@link Caches}. */
  public static void main(String[] arguments) throws Exception {
    new LullCaches(arguments[2]).serve(arguments);
  }

  @Override
  protected void start(String kubeconfig, List<String> kinds) {
    Manager manager = Managers.builder(kubeconfig, backend).start();
    for (String kind : kinds) {
      Source<?> source = Source.of(Objects.requireNonNull(KINDS.get(kind)));
      manager.cluster().watch("benchmark", source, this::changed);
    }
  }

  private void changed(Change change) {
    Key key = change.object().key();
    if (change.before() == null) {
      added(key.namespace(), key.name());
    } else {
      updated(key.namespace(), key.name());
    }
  }
}
