package dev.lull.controllers.fleet.member;

import com.google.common.base.Strings;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.config.FleetSettings.AllowedExec;
import dev.lull.model.Json;
import dev.lull.model.RawObject;
import java.io.ByteArrayInputStream;
import java.io.Reader;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLFactory;
import tools.jackson.dataformat.yaml.YAMLMapper;
import tools.jackson.dataformat.yaml.YAMLParser;

/**
 * Makes a member's kubeconfig safe to open. Whoever writes one could otherwise have the agent run a
 * program, read its own files, or send its own credentials elsewhere. Nothing of the given text is
 * passed on: a new kubeconfig is built from the allowed values of its current context.
 */
final class KubeconfigAllowList {
  private static final int MOST_BYTES = 256 << 10;
  private static final YAMLMapper YAML =
      new YAMLMapper(
          YAMLFactory.builder()
              .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(20).build())
              .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
              .build());
  private static final Set<String> CLUSTER_FIELDS =
      Set.of("server", "certificate-authority-data", "tls-server-name", "proxy-url");
  private static final Set<String> USER_FIELDS =
      Set.of("token", "client-certificate-data", "client-key-data");
  private static final Set<String> HARMLESS = Set.of("extensions", "disable-compression");

  private KubeconfigAllowList() {}

  /** Refuses a proxy that the hub does not list for the member. */
  @FunctionalInterface
  interface RouteCheck {
    /** Takes a {@link ProxyRoutes#route}. */
    void check(String route) throws RefusedException;
  }

  /** The kubeconfig that a MemberCluster refers to, rebuilt. */
  static String rebuild(
      Optional<RawObject> secret,
      MemberCluster.SecretReference reference,
      FleetSettings settings,
      RouteCheck routes)
      throws RefusedException {
    String name = "The Secret " + settings.namespace() + "/" + reference.name();
    RawObject found = secret.orElseThrow(() -> RefusedException.bad(name + " does not exist"));
    return rebuild(entry(found, reference.key()), settings.allowedExec(), routes);
  }

  static byte[] entry(RawObject secret, String key) throws RefusedException {
    JsonNode entry = secret.tree().path("data").path(key);
    if (!entry.isString()) {
      throw RefusedException.bad("The Secret " + secret.key() + " has no key '" + key + "'");
    }
    return Base64.getDecoder().decode(entry.asString());
  }

  static String rebuild(byte[] kubeconfig, List<AllowedExec> allowedExec, RouteCheck routes)
      throws RefusedException {
    JsonNode root = parse(kubeconfig);
    JsonNode contexts = root.path("contexts");
    String current = root.path("current-context").asString("");
    if (current.isEmpty() && contexts.size() != 1) {
      throw RefusedException.bad("The kubeconfig has no current-context");
    }
    JsonNode context =
        current.isEmpty() ? contexts.path(0).path("context") : named(root, "context", current);
    ObjectNode given = named(root, "cluster", context.path("cluster").asString(""));
    ObjectNode cluster = allowed("cluster", given, CLUSTER_FIELDS);
    String server = checkedServer(cluster.path("server").asString(""));
    if (cluster.has("proxy-url")) {
      routes.check(route(cluster.path("proxy-url").asString(), server));
    }

    ObjectNode givenUser = named(root, "user", context.path("user").asString(""));
    JsonNode exec = givenUser.remove("exec");
    ObjectNode user = allowed("user", givenUser, USER_FIELDS);
    if (exec != null && !exec.isNull()) {
      user.set("exec", allowedPlugin(exec, server, allowedExec));
    }

    ObjectNode rebuilt =
        Json.object()
            .put("apiVersion", "v1")
            .put("kind", "Config")
            .put("current-context", "member");
    add(rebuilt, "cluster", cluster);
    add(rebuilt, "user", user);
    add(rebuilt, "context", Json.object().put("cluster", "member").put("user", "member"));
    return rebuilt.toString();
  }

  private static JsonNode parse(byte[] kubeconfig) throws RefusedException {
    if (kubeconfig.length > MOST_BYTES) {
      throw RefusedException.bad("The kubeconfig is larger than 256 KiB");
    }
    try {
      refuseAliases(kubeconfig);
      if (YAML.readTree(text(kubeconfig)) instanceof ObjectNode root) {
        return root;
      }
      throw RefusedException.bad("The kubeconfig is no YAML mapping; is it base64-encoded twice?");
    } catch (StreamConstraintsException e) {
      throw RefusedException.bad("The kubeconfig is nested more than 20 levels deep");
    } catch (JacksonException e) {
      // The parser's own message would quote the line, which may hold a token.
      TokenStreamLocation location = e.getLocation();
      throw RefusedException.bad(
          "The kubeconfig is not one valid YAML document"
              + (location == null ? "" : ": see line " + location.getLineNr()));
    }
  }

  private static Reader text(byte[] kubeconfig) {
    return new YamlUnicodeReader(new ByteArrayInputStream(kubeconfig));
  }

  /** The parser would take an alias's name for its value, and expanding them has no bound. */
  private static void refuseAliases(byte[] kubeconfig) throws RefusedException {
    try (YAMLParser parser = (YAMLParser) YAML.createParser(text(kubeconfig))) {
      while (parser.nextToken() != null) {
        if (parser.isCurrentAlias()) {
          throw RefusedException.bad(
              "The kubeconfig has a YAML alias; write its value out: see line "
                  + parser.currentTokenLocation().getLineNr());
        }
      }
    }
  }

  private static ObjectNode named(JsonNode root, String sort, String name) throws RefusedException {
    for (JsonNode entry : root.path(sort + "s")) {
      if (entry.path("name").asString("").equals(name)
          && entry.path(sort) instanceof ObjectNode found) {
        return found;
      }
    }
    throw RefusedException.bad("The kubeconfig has no " + sort + " named '" + name + "'");
  }

  private static void add(ObjectNode kubeconfig, String sort, ObjectNode value) {
    kubeconfig.putArray(sort + "s").addObject().put("name", "member").set(sort, value);
  }

  private static ObjectNode allowed(String sort, ObjectNode given, Set<String> fields)
      throws RefusedException {
    ObjectNode kept = Json.object();
    for (Map.Entry<String, JsonNode> field : given.properties()) {
      JsonNode value = field.getValue();
      if (HARMLESS.contains(field.getKey()) || isUnset(value)) {
        continue;
      }
      if (!fields.contains(field.getKey())) {
        throw RefusedException.insecure(
            "A member's kubeconfig may not set " + sort + "." + field.getKey());
      }
      if (!value.isValueNode()) {
        throw RefusedException.bad(sort + "." + field.getKey() + " must be a string");
      }
      kept.put(field.getKey(), value.asString());
    }
    return kept;
  }

  /** Tools write out fields that they do not use. */
  private static boolean isUnset(JsonNode value) {
    return value.isContainer()
        ? value.isEmpty()
        : value.isNull() || value.equals(BooleanNode.FALSE) || value.asString().isEmpty();
  }

  private static String checkedServer(String server) throws RefusedException {
    URI uri;
    try {
      uri = new URI(server);
    } catch (URISyntaxException e) {
      throw RefusedException.bad("cluster.server is no URL");
    }
    if (!"https".equals(uri.getScheme())) {
      throw RefusedException.insecure("cluster.server must be an https URL");
    }
    if (Strings.nullToEmpty(uri.getRawAuthority()).contains("@")) {
      throw RefusedException.insecure("cluster.server may not hold a user name or password");
    }
    return server;
  }

  private static String route(String proxyUrl, String server) throws RefusedException {
    try {
      return ProxyRoutes.route(proxyUrl, server);
    } catch (IllegalArgumentException e) {
      throw RefusedException.bad("cluster.proxy-url is unusable. " + e.getMessage());
    }
  }

  private static ObjectNode allowedPlugin(JsonNode exec, String server, List<AllowedExec> allowed)
      throws RefusedException {
    String command = exec.path("command").asString("");
    List<String> args = exec.path("args").valueStream().map(arg -> arg.asString("")).toList();
    Map<String, String> env = new TreeMap<>();
    for (JsonNode variable : exec.path("env")) {
      env.put(variable.path("name").asString(""), variable.path("value").asString(""));
    }
    if (!allowed.contains(new AllowedExec(server, command.isEmpty() ? " " : command, args, env))) {
      throw RefusedException.insecure(
          "A member's kubeconfig may set user.exec only if its command, args, env and server all"
              + " match an entry in the agent's configuration");
    }
    ObjectNode plugin =
        Json.object()
            .put("apiVersion", exec.path("apiVersion").asString(""))
            .put("command", command)
            .put("interactiveMode", "Never")
            .put("provideClusterInfo", exec.path("provideClusterInfo").asBoolean(false));
    args.forEach(plugin.putArray("args")::add);
    ArrayNode variables = plugin.putArray("env");
    env.forEach((name, value) -> variables.addObject().put("name", name).put("value", value));
    return plugin;
  }
}
