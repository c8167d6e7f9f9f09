package dev.lull.benchmarks.runtime;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.benchmarks.harness.Run;
import dev.lull.testkit.TestCluster;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;

/** The server that holds the {@link UniformPod uniform Pods}, which are loaded only once. */
final class PodCluster {
  static final int PODS = 20_000;
  private static final AtomicLong MADE = new AtomicLong();

  /** Of its own, so that a second run in one JVM does not find the first one's Pods. */
  private final String name = "pods-" + MADE.incrementAndGet();

  private final AtomicLong clock = new AtomicLong(1_800_000_000);
  private int loaded;
  private int updated;

  TestCluster cluster() {
    return TestCluster.shared(name);
  }

  /** Adds Pods until there are as many as this run needs, and returns how many that is. */
  @CanIgnoreReturnValue
  int load(Run run) {
    Loader loader = new Loader(cluster());
    if (loaded == 0) {
      loader.teamNamespaces();
    }
    int count = run.size(PODS);
    run.forEach("loading Pods", loaded, count, index -> loader.create(UniformPod.number(index)));
    loaded = count;
    return count;
  }

  /** Changes a condition of the next few Pods, as a kubelet would. Each makes one watch event. */
  void update(Run run, int count) {
    Loader loader = new Loader(cluster());
    int first = updated;
    updated += count;
    run.forEach(
        "updating Pods",
        0,
        count,
        index ->
            loader.patchStatus(
                UniformPod.number((first + index) % loaded),
                "application/strategic-merge-patch+json",
                "{\"conditions\": [{\"type\": \"Ready\", \"lastTransitionTime\": \"%s\"}]}"
                    .formatted(Instant.ofEpochSecond(clock.incrementAndGet()))));
  }
}
