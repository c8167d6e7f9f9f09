package dev.lull.internal.kubeconfig;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import dev.lull.internal.kubeconfig.RefreshingCredentials.Expiring;
import dev.lull.model.Json;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/** A credential plugin: how to start it, and how to read what it prints. */
final class ExecPlugin {
  private static final Set<String> API_VERSIONS =
      Set.of("client.authentication.k8s.io/v1", "client.authentication.k8s.io/v1beta1");
  private static final Set<String> FIELDS =
      Set.of(
          "apiVersion",
          "command",
          "args",
          "env",
          "installHint",
          "provideClusterInfo",
          "interactiveMode");

  private static final int MAX_OUTPUT_BYTES = 1 << 20;

  private final Section exec;
  private final ProcessBuilder launcher;

  private ExecPlugin(Section exec, ProcessBuilder launcher) {
    this.exec = exec;
    this.launcher = launcher;
  }

  static ExecPlugin read(Section exec, Section cluster) {
    exec.allowOnly(FIELDS);
    exec.check(
        API_VERSIONS.contains(exec.required("apiVersion")),
        "apiVersion",
        "must be client.authentication.k8s.io/v1 or v1beta1");
    exec.check(
        exec.text("interactiveMode").orElse("Never").matches("Never|IfAvailable"),
        "interactiveMode",
        "must be Never or IfAvailable, because the plugin gets no terminal");
    String program = exec.required("command");
    boolean isPath = program.contains("/") || program.contains(File.separator);
    List<String> command = new ArrayList<>();
    command.add(isPath ? exec.path("command").toString() : program);
    command.addAll(exec.texts("args"));
    // Plugins explain their failures, and ask for sign-ins, on standard error.
    ProcessBuilder launcher =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    for (Section variable : exec.sections("env")) {
      String name = variable.required("name");
      String value = variable.text("value").orElse("");
      variable.check(
          !name.contains("=") && !(name + value).contains("\0"), "name", "or value is not valid");
      launcher.environment().put(name, value);
    }
    launcher.environment().put("KUBERNETES_EXEC_INFO", request(exec, cluster).toString());
    return new ExecPlugin(exec, launcher);
  }

  private static ObjectNode request(Section exec, Section cluster) {
    ObjectNode request =
        Json.object().put("apiVersion", exec.required("apiVersion")).put("kind", "ExecCredential");
    ObjectNode spec = request.putObject("spec").put("interactive", false);
    if (exec.flag("provideClusterInfo")) {
      ObjectNode info = spec.putObject("cluster");
      for (String field : List.of("server", "tls-server-name", "proxy-url")) {
        cluster.text(field).ifPresent(value -> info.put(field, value));
      }
      Stream.of("insecure-skip-tls-verify", "disable-compression")
          .filter(cluster::flag)
          .forEach(field -> info.put(field, true));
      cluster
          .pem("certificate-authority")
          .ifPresent(pem -> info.put("certificate-authority-data", pem.getBytes(UTF_8)));
      for (Section extension : cluster.sections("extensions")) {
        if (extension.text("name").equals(Optional.of("client.authentication.k8s.io/exec"))) {
          info.set("config", extension.node().get("extension"));
        }
      }
    }
    return request;
  }

  /** Runs the plugin. An interrupt or a failure kills it and its children. */
  Expiring run(Duration timeout) throws IOException {
    Process process;
    try {
      process = launcher.start();
      process.getOutputStream().close();
    } catch (IOException e) {
      throw failure("cannot be started" + exec.text("installHint").map(". "::concat).orElse(""));
    }
    long deadline = System.nanoTime() + timeout.toNanos();
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    InputStream printed = process.getInputStream();
    try {
      // A blocking read would ignore interrupts, and wait for children that inherit the pipe.
      while (System.nanoTime() - deadline < 0) {
        boolean exited = process.waitFor(10, TimeUnit.MILLISECONDS);
        output.write(printed.readNBytes(printed.available()));
        if (output.size() > MAX_OUTPUT_BYTES) {
          throw failure("printed more than 1 MiB");
        } else if (exited && process.exitValue() != 0) {
          throw failure("exited with code " + process.exitValue());
        } else if (exited) {
          return parse(output.toByteArray());
        }
      }
      throw failure("did not finish within " + timeout.toMillis() + " ms");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw failure("was stopped");
    } finally {
      List<ProcessHandle> descendants = process.descendants().toList();
      process.destroyForcibly();
      descendants.forEach(ProcessHandle::destroyForcibly);
    }
  }

  private Expiring parse(byte[] output) throws IOException {
    try {
      Section reply =
          new Section(this + " printed a bad reply", exec.source(), Json.MAPPER.readTree(output));
      reply.check(reply.required("kind").equals("ExecCredential"), "kind", "is not ExecCredential");
      reply.check(
          reply.text("apiVersion").equals(exec.text("apiVersion")),
          "apiVersion",
          "is not the one in the kubeconfig");
      Section status = reply.section("status");
      Optional<String> bearer =
          status.text("token").map(token -> Users.bearer(status, "token", token));
      Optional<ClientCertificate> certificate =
          status
              .text("clientCertificateData")
              .map(
                  chain ->
                      ClientCertificate.parse(
                          status,
                          "clientCertificateData",
                          chain,
                          "clientKeyData",
                          status.required("clientKeyData")));
      status.check(
          bearer.isPresent() || certificate.isPresent(),
          "token or clientCertificateData",
          "is missing");
      return new Expiring(
          new Credentials(bearer, certificate),
          status
              .text("expirationTimestamp")
              .map(time -> OffsetDateTime.parse(time).toInstant())
              .orElse(Instant.MAX));
    } catch (JacksonException e) {
      throw failure("printed something that is not JSON");
    } catch (DateTimeParseException e) {
      throw failure("printed an expirationTimestamp that is not an RFC 3339 time");
    }
  }

  private IOException failure(String problem) {
    return new IOException(CharMatcher.whitespace().trimAndCollapseFrom(this + " " + problem, ' '));
  }

  @Override
  public String toString() {
    return "The exec plugin " + exec.required("command");
  }
}
