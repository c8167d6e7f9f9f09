package dev.lull.benchmarks.contender;

import dev.lull.Cache;
import dev.lull.Source;
import dev.lull.benchmarks.probe.Probe;
import dev.lull.benchmarks.probe.Tally;
import dev.lull.model.ApiKind;
import dev.lull.model.Metadata;
import java.util.List;
import java.util.stream.IntStream;

/** Lull's cache of Pods, indexed by node. The arguments are a kubeconfig and a backend. */
public final class LullIndexedPods {
  private LullIndexedPods() {}

  @ApiKind(version = "v1")
  record Pod(Metadata metadata, Spec spec) {
    record Spec(String nodeName) {}
  }

  /** Answers {@code heard N} after N changes, and {@code indexed N} with the Pods on N nodes. */
  public static void main(String[] arguments) {
    Tally heard = new Tally();
    Cache<Pod> pods =
        Managers.builder(arguments[0], arguments[1])
            .start()
            .cluster()
            .watch(
                "benchmark",
                Source.of(Pod.class).indexedBy("node", pod -> List.of(pod.spec().nodeName())),
                change -> heard.add());
    new Probe()
        .on("heard", heard::await)
        .on(
            "indexed",
            nodes ->
                IntStream.range(0, (int) nodes)
                    .map(node -> pods.raw().byIndex("node", "node-" + node).size())
                    .sum())
        .serve();
  }
}
