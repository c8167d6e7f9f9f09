package dev.lull.agent.chart;

import static com.google.common.collect.MoreCollectors.onlyElement;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lull.agent.testing.AgentProcess;
import dev.lull.testkit.TestCluster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * Stands in for the kubelet: runs the jar with a Pod template's arguments, ConfigMap and
 * ServiceAccount. Its ports move to loopback.
 */
final class ChartPod implements AutoCloseable {
  static final String NODE = "node-1";

  private static final HttpClient HTTP = HttpClient.newHttpClient();

  private final JsonNode container;
  private final Map<String, Integer> portsByName = new HashMap<>();
  private final AgentProcess agent;

  ChartPod(TestCluster hub, JsonNode template, Path folder) throws IOException {
    container = template.at("/spec/containers/0");
    Map<String, String> replacements = new HashMap<>(Map.of("$(NODE_NAME)", NODE));
    for (JsonNode port : container.path("ports")) {
      try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
        portsByName.put(port.path("name").asString(), free.getLocalPort());
        replacements.put(
            "0.0.0.0:" + port.path("containerPort"), "127.0.0.1:" + free.getLocalPort());
      }
    }
    String configMap = config(template.at("/spec/volumes")).at("/configMap/name").asString();
    String mount = config(container.path("volumeMounts")).path("mountPath").asString();
    JsonNode files =
        hub.admin().get(hub.admin().path("v1", "ConfigMap", Helm.NAMESPACE, configMap));
    for (Map.Entry<String, JsonNode> file : files.path("data").properties()) {
      Path written = Files.writeString(folder.resolve(file.getKey()), file.getValue().asString());
      replacements.put(mount + "/" + file.getKey(), written.toString());
    }

    List<String> arguments = new ArrayList<>(Manifests.strings(container.path("args")));
    replacements.forEach((was, now) -> arguments.replaceAll(each -> each.replace(was, now)));
    assertThat(arguments).noneMatch(each -> each.contains("0.0.0.0"));
    String account = template.at("/spec/serviceAccountName").asString();
    arguments.add("--kubeconfig=" + hub.kubeconfig(Helm.NAMESPACE, account).file());
    agent = AgentProcess.start(Map.of(), arguments.toArray());
  }

  void awaitProbes() {
    assertThat(agent.url()).hasPort(portsByName.get("http"));
    for (String probe : List.of("startupProbe", "livenessProbe", "readinessProbe")) {
      JsonNode target = container.path(probe).path("httpGet");
      await()
          .atMost(ChartIT.PATIENCE)
          .untilAsserted(() -> get(target.path("port").asString(), target.path("path").asString()));
    }
  }

  /** The body of an answer, which must be a 200. */
  String get(String portName, String target) throws IOException, InterruptedException {
    URI uri = URI.create("http://127.0.0.1:" + portsByName.get(portName) + target);
    HttpResponse<String> answer =
        HTTP.send(
            HttpRequest.newBuilder(uri).header("Lull-Identity", "true").build(),
            HttpResponse.BodyHandlers.ofString());
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
    return answer.body();
  }

  List<String> log() {
    return agent.log();
  }

  /** Stops it as the kubelet would, so that it gives up the Lease. */
  @Override
  public void close() {
    try (agent) {
      agent.stop().output();
    }
  }

  private static JsonNode config(JsonNode volumes) {
    return volumes
        .valueStream()
        .filter(volume -> volume.path("name").asString().equals("config"))
        .collect(onlyElement());
  }
}
