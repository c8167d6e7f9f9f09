package dev.lull.controllers.fleet.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.lull.Source;
import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/** The names and metadata of the Secrets that hold stored state. */
public final class StateSecrets {
  public static final Kind SECRET = Kind.of("v1", "Secret");

  /** A restore from backup may bring a placement's Secrets this long before the placement. */
  public static final Duration RESTORE_GRACE = Duration.ofHours(1);

  static final String BY_PLACEMENT = "placement";
  static final String RECORDS = "records";

  private static final String TYPE = FleetApi.GROUP + "/state";
  private static final String PLACEMENT = FleetApi.GROUP + "/state-of";
  private static final Pattern NAME =
      Pattern.compile("lull-([0-9a-f]{32})-(?:record|([0-9a-f]{32})-\\d+)");

  private static final SecureRandom RANDOM = new SecureRandom();

  private StateSecrets() {}

  /** Bytes that nobody can guess. */
  static byte[] random() {
    byte[] bytes = new byte[16];
    RANDOM.nextBytes(bytes);
    return bytes;
  }

  /** Every Secret of the agent's namespace, indexed as {@link Store} needs. */
  public static Source<RawObject> source(String namespace) {
    return Source.of(SECRET)
        .inNamespace(namespace)
        .indexedBy(BY_PLACEMENT, StateSecrets::indexValues);
  }

  private static List<String> indexValues(RawObject secret) {
    Matcher name = NAME.matcher(secret.name());
    if (!name.matches()) {
      return List.of();
    }
    return name.group(2) == null ? List.of(name.group(1), RECORDS) : List.of(name.group(1));
  }

  /** A digest of a placement's kind, namespace and name. It survives a restore from backup. */
  public static String placementId(Key placement) {
    return Item.digest(describe(placement).getBytes(UTF_8));
  }

  /** The placement's kind, namespace and name, for people. */
  public static String describe(Key placement) {
    return (placement.namespace().isEmpty() ? "Cluster" : "") + "ResourcePlacement " + placement;
  }

  /** The placement whose state a Secret holds, if it holds any. */
  public static Optional<Key> placementOf(RawObject secret) {
    List<String> ids = indexValues(secret);
    if (ids.isEmpty()) {
      return Optional.empty();
    }
    String path = secret.tree().at("/metadata/annotations").path(PLACEMENT).asString("");
    int slash = path.indexOf('/');
    return Optional.of(Key.of(path.substring(0, Math.max(0, slash)), path.substring(slash + 1)))
        .filter(placement -> ids.contains(placementId(placement)));
  }

  static String recordName(Key placement) {
    return "lull-" + placementId(placement) + "-record";
  }

  /**
   * Stands for a chunk's digest in names, where that would let someone test a guess of a Secret.
   */
  static String chunkName(String key, String digest) {
    return key.isEmpty()
        ? digest
        : Hashing.hmacSha256(key.getBytes(UTF_8))
            .hashString(digest, UTF_8)
            .toString()
            .substring(0, 32);
  }

  static String partName(Key placement, String chunk, int part) {
    return "lull-" + placementId(placement) + "-" + chunk + "-" + part;
  }

  /** The name of the chunk that a Secret is part of; empty for a record. */
  static Optional<String> chunkOf(RawObject secret) {
    Matcher name = NAME.matcher(secret.name());
    return name.matches() ? Optional.ofNullable(name.group(2)) : Optional.empty();
  }

  /** Whether Lull made it. Nobody can change a Secret's type. */
  public static boolean isState(RawObject secret) {
    return secret.tree().path("type").asString("").equals(TYPE);
  }

  /** A Secret of Lull's own type. */
  public static ObjectNode manifest(String namespace, String name, ObjectNode data) {
    ObjectNode secret = Json.object().put("apiVersion", "v1").put("kind", "Secret");
    secret.putObject("metadata").put("namespace", namespace).put("name", name);
    return secret.put("type", TYPE).set("data", data);
  }

  static ObjectNode manifest(String namespace, String name, ObjectNode data, Key placement) {
    ObjectNode secret = manifest(namespace, name, data);
    secret.withObject("/metadata/annotations").put(PLACEMENT, placement.toString());
    return secret;
  }
}
