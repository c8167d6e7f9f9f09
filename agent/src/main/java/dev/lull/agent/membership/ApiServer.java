package dev.lull.agent.membership;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import dev.lull.agent.yaml.YamlReader;
import dev.lull.controllers.fleet.member.ProxyRoutes;
import dev.lull.model.Json;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The address of a member or of the hub, and how to verify it, taken from an administrator's
 * kubeconfig. The administrator's credentials are left behind.
 *
 * @param cluster a kubeconfig's {@code cluster} entry, with nothing in it that refers to a file
 * @param own the same for the administrator's way there, which may not be the agent's
 */
public record ApiServer(ObjectNode cluster, ObjectNode own) {
  private static final String PROXY = "proxy-url";

  /**
   * Reads a kubeconfig that has already been connected with, and so is well formed.
   *
   * @param context empty for the current one
   * @param server empty unless the agent knows the server by another address
   * @param proxy the agent's, or {@code none}; if empty, the kubeconfig's goes with its server
   */
  public static ApiServer read(Path kubeconfig, String context, String server, String proxy)
      throws IOException {
    return read(List.of(kubeconfig), context, server, proxy);
  }

  /**
   * As {@link #read(Path, String, String, String)}. Of several files, the first to set a thing
   * wins.
   */
  private static ApiServer read(List<Path> files, String context, String server, String proxy)
      throws IOException {
    List<JsonNode> roots = files.stream().map(ApiServer::root).toList();
    String chosen =
        Stream.concat(
                Stream.of(context),
                roots.stream().map(it -> it.path("current-context").asString("")))
            .filter(name -> !name.isEmpty())
            .findFirst()
            .orElse("");
    String clusterName =
        named(roots.get(firstWith(roots, "context", chosen)), "context", chosen)
            .path("cluster")
            .asString("");
    int index = firstWith(roots, "cluster", clusterName);
    Path kubeconfig = files.get(index);
    JsonNode given = named(roots.get(index), "cluster", clusterName);
    String own = given.path("server").asString("");
    String address = server.isEmpty() ? own : server;
    checkArgument(address.startsWith("https://"), "The server must be https, not '%s'", address);
    checkArgument(
        !given.path("insecure-skip-tls-verify").asString("").matches("(?i)true|y|yes|on"),
        "%s has insecure-skip-tls-verify, which the agent refuses; give a certificate-authority",
        kubeconfig);
    ObjectNode cluster = Json.object().put("server", address);
    String authorityFile = given.path("certificate-authority").asString("");
    if (!authorityFile.isEmpty()) {
      byte[] authority = Files.readAllBytes(kubeconfig.resolveSibling(authorityFile));
      cluster.put("certificate-authority-data", Base64.getEncoder().encodeToString(authority));
    }
    for (String field : List.of("certificate-authority-data", "tls-server-name")) {
      if (!given.path(field).asString("").isEmpty()) {
        cluster.set(field, given.get(field));
      }
    }
    ObjectNode fromHere = cluster.deepCopy();
    String ownProxy = given.path(PROXY).asString("");
    if (own.startsWith("https://")) {
      fromHere.put("server", own);
    }
    if (!ownProxy.isEmpty()) {
      fromHere.put(PROXY, ownProxy);
    }
    String agentProxy = proxy.isEmpty() && server.isEmpty() ? ownProxy : proxy;
    if (!agentProxy.isEmpty() && !agentProxy.equals("none")) {
      cluster.put(PROXY, agentProxy);
    }
    return new ApiServer(cluster, fromHere);
  }

  /**
   * The hub, for a pulling member's agent.
   *
   * @param kubeconfig if absent, those that kubectl would read with this environment
   */
  public static ApiServer ofHub(
      Optional<Path> kubeconfig,
      Map<String, String> environment,
      String context,
      String server,
      String proxy)
      throws IOException {
    Path home = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
    String listed = environment.getOrDefault("KUBECONFIG", home.resolve(".kube/config").toString());
    List<Path> files =
        kubeconfig
            .map(file -> List.of(file))
            .orElseGet(
                () ->
                    Splitter.on(File.pathSeparator)
                        .omitEmptyStrings()
                        .splitToStream(listed)
                        .map(Path::of)
                        .filter(Files::exists)
                        .toList());
    checkArgument(
        !files.isEmpty(), "--pull takes the hub's address from a kubeconfig; give --kubeconfig");
    ApiServer hub = read(files, context, server, proxy);
    checkArgument(
        !proxy.isEmpty() || !hub.cluster.path(PROXY).asString("").contains("@"),
        "Your proxy's login is not given to a member; give --hub-proxy with its own, or none");
    return hub;
  }

  /** Whether the address means another machine to everyone who uses it. */
  boolean isLoopback() {
    return address().matches("https://(localhost|127\\.[\\d.]+|0\\.0\\.0\\.0|\\[::1])([:/].*)?");
  }

  /** The agent's way there. */
  String address() {
    return cluster.path("server").asString();
  }

  /** The agent's proxy and server, without the proxy's login; empty if it has no proxy. */
  Optional<String> proxyRoute() {
    return cluster.optional(PROXY).map(url -> ProxyRoutes.route(url.asString(), address()));
  }

  /** The same server, as it is reached from this machine. */
  ApiServer fromHere() {
    return new ApiServer(own, own);
  }

  /** A kubeconfig for this server, in JSON, which is YAML too. */
  String kubeconfig(String token) {
    ObjectNode root =
        Json.object().put("apiVersion", "v1").put("kind", "Config").put("current-context", "lull");
    entry(root, "context").put("cluster", "lull").put("user", "lull");
    entry(root, "cluster").setAll(cluster);
    entry(root, "user").put("token", token);
    return root.toString();
  }

  /** Leaves out the proxy, which may have a password. */
  @Override
  public String toString() {
    return address();
  }

  private static ObjectNode entry(ObjectNode root, String noun) {
    return root.putArray(noun + "s").addObject().put("name", "lull").putObject(noun);
  }

  private static JsonNode root(Path file) {
    List<YamlReader.Document> documents = YamlReader.LAST_KEY_WINS.read(file);
    return documents.isEmpty() ? Json.object() : documents.get(0).root();
  }

  private static int firstWith(List<JsonNode> roots, String noun, String name) {
    for (int index = 0; index < roots.size(); index++) {
      if (!named(roots.get(index), noun, name).isMissingNode()) {
        return index;
      }
    }
    throw new IllegalArgumentException("The kubeconfig has no " + noun + " named '" + name + "'");
  }

  private static JsonNode named(JsonNode root, String noun, String name) {
    return root.path(noun + "s")
        .valueStream()
        .filter(entry -> entry.path("name").asString("").equals(name))
        .findFirst()
        .orElseGet(Json::object)
        .path(noun);
  }
}
