package dev.lull.agent.membership;

import static com.google.common.base.Preconditions.checkArgument;

import dev.lull.agent.yaml.YamlReader;
import dev.lull.controllers.fleet.member.ProxyRoutes;
import dev.lull.model.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A member's address and how to verify it, taken from an administrator's kubeconfig. The
 * administrator's credentials are left behind.
 *
 * @param cluster a kubeconfig's {@code cluster} entry, with nothing in it that refers to a file
 * @param own the same for the administrator's way to the member, which may not be the agent's
 */
public record MemberServer(ObjectNode cluster, ObjectNode own) {
  private static final String PROXY = "proxy-url";

  /**
   * Reads a kubeconfig that has already been connected with, and so is well formed.
   *
   * @param context empty for the current one
   * @param server empty unless the agent knows the member by another address
   * @param proxy the agent's, or {@code none}; if empty, the kubeconfig's goes with its server
   */
  public static MemberServer read(Path kubeconfig, String context, String server, String proxy)
      throws IOException {
    JsonNode root = YamlReader.LAST_KEY_WINS.read(kubeconfig).get(0).root();
    String chosen = context.isEmpty() ? root.path("current-context").asString("") : context;
    JsonNode given =
        named(root, "cluster", named(root, "context", chosen).path("cluster").asString(""));
    String own = given.path("server").asString("");
    String address = server.isEmpty() ? own : server;
    checkArgument(
        address.startsWith("https://"), "A member's server must be https, not '%s'", address);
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
    return new MemberServer(cluster, fromHere);
  }

  /** The agent's way to the member. */
  String address() {
    return cluster.path("server").asString();
  }

  /** The agent's proxy and server, without the proxy's login; empty if it has no proxy. */
  Optional<String> proxyRoute() {
    return cluster.optional(PROXY).map(url -> ProxyRoutes.route(url.asString(), address()));
  }

  /** The same server, as it is reached from this machine. */
  MemberServer fromHere() {
    return new MemberServer(own, own);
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

  private static JsonNode named(JsonNode root, String noun, String name) {
    return root.path(noun + "s")
        .valueStream()
        .filter(entry -> entry.path("name").asString("").equals(name))
        .findFirst()
        .orElseGet(Json::object)
        .path(noun);
  }
}
