package dev.lull.agent.chart;

import static com.google.common.base.Preconditions.checkArgument;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lull.agent.testing.Http;
import dev.lull.model.Json;
import dev.lull.testkit.Kubeconfig;
import dev.lull.testkit.TestCluster;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Runs the image under runc as a Pod's spec says: its arguments, environment, user, read-only root,
 * volumes, memory limit and ServiceAccount. It has no capabilities. It shares this machine's
 * network, so its ports move to loopback.
 */
final class Container implements Closeable {
  private static final String JAVA =
      System.getProperty("lull.image.java", System.getProperty("java.home"));

  /** Lent read-only in place of the base image. Debian's Java keeps some of its files in /etc. */
  private static final List<String> BASE =
      List.of("/usr", "/bin", "/lib", "/lib64", "/etc/ssl/certs", "/etc/java-17-openjdk", JAVA);

  private final JsonNode pod;
  private final JsonNode container;
  private final Path folder;
  private final String name;
  private final ArrayNode mounts = Json.MAPPER.createArrayNode();
  private final Map<String, Integer> portsByName = new HashMap<>();
  private final Process runc;

  /** Starts it. The name of a new folder in {@code parent} is also the Pod's. */
  Container(Image image, TestCluster cluster, String namespace, JsonNode pod, Path parent)
      throws IOException {
    this.pod = pod;
    container = pod.at("/containers/0");
    folder = Files.createTempDirectory(parent, "lull-");
    name = folder.getFileName().toString();

    mount("proc", "proc", "/proc");
    mount("tmpfs", "tmpfs", "/dev", "mode=755");
    mount("sysfs", "sysfs", "/sys", "ro");
    mount("cgroup", "cgroup", "/sys/fs/cgroup", "ro");
    BASE.stream().map(Path::of).filter(Files::exists).forEach(path -> lend(path, path.toString()));
    mountVolumes(cluster, namespace);
    Kubeconfig account = cluster.kubeconfig(namespace, pod.path("serviceAccountName").asString());
    mountFiles(
        "/var/run/secrets/kubernetes.io/serviceaccount",
        Map.of("token", account.token(), "ca.crt", account.authorityPem(), "namespace", namespace));

    ObjectNode config = Json.object().put("ociVersion", "1.0.2").put("hostname", name);
    config.set("mounts", mounts).set("process", process(image, cluster.url()));
    config
        .putObject("root")
        .put("path", image.root().toString())
        .put("readonly", container.at("/securityContext/readOnlyRootFilesystem").asBoolean(false));
    config.withObject("/linux/resources/memory").put("limit", memoryLimit());
    for (String type : List.of("mount", "pid", "ipc", "uts", "cgroup")) {
      config.withArray("/linux/namespaces").addObject().put("type", type);
    }
    Files.writeString(folder.resolve("config.json"), config.toString());
    runc = runc("run", name);
  }

  private ObjectNode process(Image image, URI server) throws IOException {
    ObjectNode process = Json.object().put("cwd", "/").put("noNewPrivileges", true);
    process.putObject("capabilities");
    String[] user = image.config().path("User").asString().split(":", -1);
    process
        .putObject("user")
        .put("uid", pod.at("/securityContext/runAsUser").asInt(Integer.parseInt(user[0])))
        .put("gid", pod.at("/securityContext/runAsGroup").asInt(Integer.parseInt(user[1])));

    ArrayNode environment =
        process
            .putArray("env")
            .add("PATH=/usr/bin:/bin")
            .add("JAVA_HOME=" + JAVA)
            .add("HOSTNAME=" + name)
            .add("KUBERNETES_SERVICE_HOST=" + server.getHost())
            .add("KUBERNETES_SERVICE_PORT=" + server.getPort());
    image.config().path("Env").forEach(environment::add);
    Map<String, String> replacements = new HashMap<>();
    for (JsonNode variable : container.path("env")) {
      String key = variable.path("name").asString();
      boolean node =
          variable.at("/valueFrom/fieldRef/fieldPath").asString("").equals("spec.nodeName");
      String value = node ? ChartPod.NODE : variable.required("value").asString();
      environment.add(key + "=" + value);
      replacements.put("$(" + key + ")", value);
    }
    for (JsonNode port : container.path("ports")) {
      try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
        portsByName.put(port.path("name").asString(), free.getLocalPort());
        replacements.put(
            "0.0.0.0:" + port.path("containerPort"), "127.0.0.1:" + free.getLocalPort());
      }
    }

    ArrayNode arguments = process.putArray("args");
    image.config().path("Entrypoint").forEach(arguments::add);
    for (String given : Manifests.strings(container.path("args"))) {
      String argument = given;
      for (Map.Entry<String, String> each : replacements.entrySet()) {
        argument = argument.replace(each.getKey(), each.getValue());
      }
      assertThat(argument).doesNotContain("0.0.0.0");
      arguments.add(argument);
    }
    return process;
  }

  private void mountVolumes(TestCluster cluster, String namespace) throws IOException {
    Map<String, JsonNode> volumes = new HashMap<>();
    pod.path("volumes").forEach(volume -> volumes.put(volume.path("name").asString(), volume));
    for (JsonNode mount : container.path("volumeMounts")) {
      JsonNode volume = volumes.get(mount.path("name").asString());
      String target = mount.path("mountPath").asString();
      if (volume.has("emptyDir")) {
        long size = bytes(volume.at("/emptyDir/sizeLimit"));
        mount("tmpfs", "tmpfs", target, "mode=1777", "size=" + size);
      } else {
        String configMap = volume.requiredAt("/configMap/name").asString();
        Map<String, String> files = new HashMap<>();
        cluster
            .admin()
            .get(cluster.admin().path("v1", "ConfigMap", namespace, configMap))
            .path("data")
            .forEachEntry((file, text) -> files.put(file, text.asString()));
        mountFiles(target, files);
      }
    }
  }

  /** In the kubelet's layout, where each name is a link through {@code ..data}. */
  private void mountFiles(String target, Map<String, String> files) throws IOException {
    Path volume = folder.resolve("volume-" + mounts.size());
    Path version = Files.createDirectories(volume.resolve("..1"));
    Files.createSymbolicLink(volume.resolve("..data"), version.getFileName());
    for (Map.Entry<String, String> file : files.entrySet()) {
      Files.writeString(version.resolve(file.getKey()), file.getValue());
      Files.createSymbolicLink(volume.resolve(file.getKey()), Path.of("..data", file.getKey()));
    }
    lend(volume, target);
  }

  private void lend(Path source, String target) {
    mount("bind", source.toString(), target, "bind", "ro");
  }

  private void mount(String type, String source, String target, String... options) {
    ObjectNode mount =
        mounts.addObject().put("type", type).put("source", source).put("destination", target);
    Stream.of(options).forEach(mount.putArray("options")::add);
  }

  private static long bytes(JsonNode quantity) {
    String text = quantity.asString();
    checkArgument(text.matches("\\d+[MG]i"), "Not in Mi or Gi: %s", text);
    return Long.parseLong(text.replaceAll("\\D", "")) << (text.endsWith("Gi") ? 30 : 20);
  }

  String name() {
    return name;
  }

  long memoryLimit() {
    return bytes(container.at("/resources/limits/memory"));
  }

  /** Waits until each of its probes passes. */
  void awaitReady() {
    for (String probe : List.of("startupProbe", "livenessProbe", "readinessProbe")) {
      JsonNode target = container.path(probe).path("httpGet");
      await()
          .atMost(ChartIT.PATIENCE)
          .failFast(() -> assertThat(runc.isAlive()).as(log()).isTrue())
          .ignoreException(UncheckedIOException.class)
          .untilAsserted(
              () ->
                  assertThat(get(target.path("port").asString(), target.path("path").asString()))
                      .startsWith("HTTP/1.1 200"));
    }
  }

  /** The whole response to a request that names the Pod's address, as a kubelet's does. */
  String get(String portName, String target) {
    URI server = URI.create("http://127.0.0.1:" + portsByName.get(portName));
    return Http.get(server, target, "10.244.0.7:8080");
  }

  /** Its output and runc's. */
  String log() {
    try {
      return Files.readString(folder.resolve("log"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sends SIGTERM, as deleting the Pod does, and expects a clean exit within the grace period. */
  void terminate() throws IOException, InterruptedException {
    runc("kill", name, "TERM").waitFor();
    awaitSuccess(pod.path("terminationGracePeriodSeconds").asLong());
  }

  void awaitSuccess(long seconds) throws InterruptedException {
    assertThat(runc.waitFor(seconds, TimeUnit.SECONDS)).as(this::log).isTrue();
    assertThat(runc.exitValue()).as(this::log).isZero();
  }

  @Override
  public void close() throws IOException {
    runc("delete", "--force", name).onExit().join();
    runc.onExit().join();
  }

  private Process runc(String... arguments) throws IOException {
    ProcessBuilder builder = new ProcessBuilder("runc", "--root", "" + folder.resolve("state"));
    builder.command().addAll(List.of(arguments));
    return builder
        .directory(folder.toFile())
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()))
        .start();
  }
}
