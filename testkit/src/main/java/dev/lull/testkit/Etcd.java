package dev.lull.testkit;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One etcd process, on ports that it keeps across a restore. */
final class Etcd implements AutoCloseable {
  private static @Nullable Etcd shared;

  private final Path program;
  private final Path folder = TempFolder.folder("etcd");
  private final Path data = folder.resolve("data");
  private final int port = TestkitResources.freePort();
  private final int peerPort = TestkitResources.freePort();
  private ChildProcess process;

  private Etcd(Path program) {
    this.program = program;
    this.process = launch(program, folder, port, peerPort);
  }

  static Etcd start(Programs programs) {
    return ChildProcess.onFreePorts(() -> new Etcd(programs.etcd()));
  }

  /** The etcd in which clusters live side by side, each under a prefix, until the JVM ends. */
  static synchronized Etcd shared(Programs programs) {
    if (shared == null) {
      shared = start(programs);
    }
    return shared;
  }

  String url() {
    return url(port);
  }

  private static String url(int port) {
    return "http://" + TestkitResources.HOST + ":" + port;
  }

  /** Copies the data while the process is frozen. Unlike etcdctl's way, it needs no etcdctl. */
  Path snapshot() {
    Path snapshot = folder.resolve("snapshot-" + UUID.randomUUID());
    process.signal("STOP");
    try {
      copy(data, snapshot);
    } finally {
      process.signal("CONT");
    }
    return snapshot;
  }

  void restore(Path snapshot) {
    process.close();
    TempFolder.delete(data);
    copy(snapshot, data);
    process = launch(program, folder, port, peerPort);
  }

  @Override
  public void close() {
    process.close();
    TempFolder.delete(folder);
  }

  private static void copy(Path from, Path to) {
    ChildProcess.run(List.of("cp", "-Rp", from.toString(), to.toString()), Duration.ofMinutes(5));
  }

  private static ChildProcess launch(Path program, Path folder, int port, int peerPort) {
    Path log = folder.resolve("log");
    return ChildProcess.serve(
        List.of(
            program.toString(),
            "--data-dir=" + folder.resolve("data"),
            "--listen-client-urls=" + url(port),
            "--advertise-client-urls=" + url(port),
            "--listen-peer-urls=" + url(peerPort),
            "--initial-advertise-peer-urls=" + url(peerPort),
            "--initial-cluster=default=" + url(peerPort),
            "--unsafe-no-fsync",
            "--quota-backend-bytes=" + (8L << 30),
            // Without it, watches of idle types get no bookmarks.
            "--experimental-watch-progress-notify-interval=5s"),
        log,
        () -> TempFolder.read(log).contains("ready to serve client requests"));
  }
}
