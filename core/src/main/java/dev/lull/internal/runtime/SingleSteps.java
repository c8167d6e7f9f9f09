package dev.lull.internal.runtime;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.lull.Controller;
import dev.lull.Manager;
import dev.lull.Source;
import dev.lull.model.Key;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Lets the testkit's harness run a manager's only controller one reconcile at a time. */
public final class SingleSteps {
  private SingleSteps() {}

  /** The declared sources, the reconciled one first. */
  public static List<Source<?>> sourcesOf(Controller<?> controller) {
    Declarations<?> declared = Declarations.of(controller);
    return Stream.concat(Stream.of(declared.primary()), declared.sources().stream())
        .distinct()
        .<Source<?>>map(DeclaredSource::source)
        .toList();
  }

  /** Runs on the caller's thread, as a worker would. */
  public static Ending reconcile(Manager manager, Key key) {
    ClusterRuntime cluster = ((RunningManager) manager).ownCluster();
    ControllerRunner<?> runner = cluster.controllers().get(0);
    runner.wake();
    while (!runner.isSettled() && !cluster.scope().isCancelled()) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(1));
    }
    checkState(!cluster.scope().isCancelled(), "The harness is closed");
    checkState(runner.isReady(), "The controller is not ready: %s", cluster.problems());
    return runner.loop().runNow(key);
  }
}
