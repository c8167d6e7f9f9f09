package dev.lull.agent.chart;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lull.agent.testing.Result;
import dev.lull.testkit.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Runs helm on the release {@code lull}, apart from the user's own settings and clusters.
 *
 * @param home a folder for its cache and its errors
 */
record Helm(Path home, Path kubeconfig) {
  static final Path CHART = Path.of("../deploy/lull").toAbsolutePath().normalize();

  /** Not the agent's default, so that a flag which the chart forgets shows. */
  static final String NAMESPACE = "platform";

  static Helm withoutCluster(Path home) {
    return new Helm(home, Path.of("/dev/null"));
  }

  /** Values are as for {@code --set}. */
  Result template(String values) {
    return run("template", "lull", CHART.toString(), "--set", values);
  }

  Manifests render(String values) {
    return Manifests.parse(template(values).output());
  }

  void install(Path chart, String values) {
    run("install", "lull", chart.toString(), "--create-namespace", "--set", values).output();
  }

  void uninstall() {
    run("uninstall", "lull", "--ignore-not-found").output();
  }

  Result run(String... arguments) {
    Path errors = home.resolve("errors");
    ProcessBuilder builder =
        new ProcessBuilder(
            Programs.helm().toString(), "--kubeconfig=" + kubeconfig, "--namespace=" + NAMESPACE);
    builder.command().addAll(List.of(arguments));
    builder.environment().keySet().removeIf(name -> name.matches("(HELM_|KUBE|XDG_).*"));
    builder.environment().put("HOME", home.toString());
    try {
      Process helm = builder.redirectError(errors.toFile()).start();
      String output = new String(helm.getInputStream().readAllBytes(), UTF_8);
      return new Result(helm.onExit().join().exitValue(), output, Files.readString(errors));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
