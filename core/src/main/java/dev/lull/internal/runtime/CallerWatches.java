package dev.lull.internal.runtime;

import dev.lull.Cache;
import dev.lull.Listener;
import dev.lull.Source;
import dev.lull.model.Change;
import dev.lull.spi.Discovery;
import dev.lull.spi.Informers;
import java.util.List;
import java.util.Map;

/** The watches that one caller opens on a cluster at run time, each under an owner's name. */
record CallerWatches(ClusterRuntime cluster, Caller caller) {
  private record Owner(Caller caller, String name) {}

  <U> Cache<U> open(String owner, Source<U> source, Listener listener) {
    CacheView.Watch watch =
        CacheView.Watch.open(
            cluster,
            source,
            Map.of(),
            indexes ->
                cluster
                    .connection()
                    .informers()
                    .register(new Owner(caller, owner), source.selection(), indexes));
    if (!listener.equals(Listener.NONE)) {
      watch.registration().listen(handlerFor(listener));
    }
    return new CacheView<>(source.type(), List.of(watch));
  }

  void release(String owner, Source<?> source) {
    cluster.connection().informers().release(new Owner(caller, owner), source.selection());
  }

  void followApis(String owner, Runnable listener) {
    Discovery discovery = cluster.connection().discovery();
    discovery.onChange(new Owner(caller, owner), listener);
    discovery.follow(cluster.connection().informers());
  }

  private static Informers.Handler handlerFor(Listener listener) {
    return new Informers.Handler() {
      @Override
      public void changed(Change change) {
        listener.changed(change);
      }

      @Override
      public void freshnessChanged() {
        listener.recheck();
      }

      @Override
      public void merged() {
        listener.recheck();
      }
    };
  }
}
