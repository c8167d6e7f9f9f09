package dev.lull.testkit;

import static com.google.common.base.Preconditions.checkState;

import java.nio.file.Files;
import java.nio.file.Path;

/** Where the control plane's programs are on this machine. */
public final class Programs {
  /** The Kubernetes release that clusters run unless they ask for another. */
  public static final String DEFAULT_VERSION = "1.34.3";

  private final Path folder;

  private Programs(Path folder) {
    this.folder = folder;
  }

  /**
   * Looks in {@code KUBEBUILDER_ASSETS} and Lull's cache folder, and else installs the programs.
   *
   * @throws IllegalStateException if they cannot be had; the message says how to get them
   */
  public static Programs find() {
    return find(DEFAULT_VERSION);
  }

  /** As {@link #find()}, for a release such as {@code 1.29.4}. */
  static Programs find(String version) {
    return new Programs(Installer.forThisMachine().locate(version));
  }

  /**
   * The path of helm: on {@code PATH}, or else installed into Lull's cache folder.
   *
   * @throws IllegalStateException if it cannot be had; the message says how to get it
   */
  public static Path helm() {
    return Installer.forThisMachine().helm();
  }

  /** The path of etcd. */
  public Path etcd() {
    return program("etcd");
  }

  /** The path of kube-apiserver. */
  public Path apiServer() {
    return program("kube-apiserver");
  }

  /** The path of kubectl. */
  public Path kubectl() {
    return program("kubectl");
  }

  /** The path of kube-controller-manager, which the envtest archive lacks. */
  public Path controllerManager() {
    return program("kube-controller-manager");
  }

  private Path program(String name) {
    Path program = folder.resolve(name);
    checkState(
        Files.isExecutable(program),
        "%s has no %s. %s",
        folder,
        name,
        Installer.advice(DEFAULT_VERSION));
    return program;
  }
}
