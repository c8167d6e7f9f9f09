package dev.lull.testkit;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Suppliers;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What a cluster is to be like. Immutable; begin with {@link TestCluster#named}. */
public final class ClusterSpec {
  record Settings(
      String name,
      String version,
      List<String> flags,
      boolean controllerManager,
      boolean ownEtcd) {}

  private record Shared(Settings settings, Supplier<TestCluster> cluster) {}

  private static final Map<String, Shared> SHARED = new ConcurrentHashMap<>();

  private final Settings settings;

  ClusterSpec(String name) {
    this(name, Programs.DEFAULT_VERSION, List.of(), false, false);
  }

  private ClusterSpec(
      String name, String version, List<String> flags, boolean controllerManager, boolean ownEtcd) {
    checkArgument(
        name.matches("[\\w.-]+"), "A cluster's name is letters, digits and ._-: %s", name);
    settings = new Settings(name, version, flags, controllerManager, ownEtcd);
  }

  /** Runs another Kubernetes release, such as {@code 1.29.4}. */
  public ClusterSpec version(String version) {
    return new ClusterSpec(
        settings.name, version, settings.flags, settings.controllerManager, settings.ownEtcd);
  }

  /** Adds kube-apiserver flags, as {@code --name=value}. Each replaces a default of its name. */
  public ClusterSpec flags(String... flags) {
    List<String> all = Stream.concat(settings.flags.stream(), Stream.of(flags)).toList();
    // Compaction would reach every cluster in a shared etcd.
    boolean compacts = all.stream().anyMatch(flag -> flag.startsWith("--etcd-compaction"));
    return new ClusterSpec(
        settings.name,
        settings.version,
        all,
        settings.controllerManager,
        settings.ownEtcd || compacts);
  }

  /** Runs the namespace controller, the garbage collector and the ServiceAccount controller. */
  public ClusterSpec withControllerManager() {
    return new ClusterSpec(settings.name, settings.version, settings.flags, true, settings.ownEtcd);
  }

  /** Gives it an etcd to itself, which {@link TestCluster#snapshot} needs. */
  public ClusterSpec withOwnEtcd() {
    return new ClusterSpec(
        settings.name, settings.version, settings.flags, settings.controllerManager, true);
  }

  /** Starts a new cluster, which the caller closes. */
  public TestCluster start() {
    return new TestCluster(settings, false);
  }

  /** This JVM's cluster of this name, started on first use and stopped when the JVM ends. */
  public TestCluster shared() {
    Shared shared =
        SHARED.computeIfAbsent(
            settings.name,
            name -> new Shared(settings, Suppliers.memoize(() -> new TestCluster(settings, true))));
    checkState(
        shared.settings.equals(settings),
        "A cluster is already shared with %s; give one with %s another name",
        shared.settings,
        settings);
    return shared.cluster.get();
  }

  /** Starts all at once. If one fails, the others are closed. */
  static List<TestCluster> inParallel(
      List<ClusterSpec> specs, Function<ClusterSpec, TestCluster> start) {
    List<CompletableFuture<TestCluster>> starts =
        specs.stream()
            .map(
                spec ->
                    CompletableFuture.supplyAsync(
                        () -> start.apply(spec),
                        work -> TestkitResources.thread("start", work).start()))
            .toList();
    try {
      CompletableFuture.allOf(starts.toArray(CompletableFuture<?>[]::new)).join();
    } catch (CompletionException e) {
      starts.stream().filter(it -> !it.isCompletedExceptionally()).forEach(it -> it.join().close());
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
    return starts.stream().map(CompletableFuture::join).toList();
  }
}
