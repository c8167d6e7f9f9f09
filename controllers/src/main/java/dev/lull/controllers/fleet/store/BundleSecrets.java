package dev.lull.controllers.fleet.store;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Ints;
import dev.lull.Source;
import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.model.Chunk;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The Secrets that hold bundles. Their layout is a stored format.
 *
 * <p>A bundle is its objects as lines of JSON, cut into parts. Each part is an immutable Secret
 * that is named by the bundle's random id, so nothing outside {@code data} depends on the objects.
 * A bundle counts only once its placement names it.
 */
public final class BundleSecrets {
  /** The index of {@link #source} by the name of the placement. */
  public static final String BY_PLACEMENT = "bundle-of";

  private static final String PLACEMENT = FleetApi.GROUP + "/bundle-of";
  private static final String BASE = FleetApi.GROUP + "/bundle-base";
  private static final Pattern NAME = Pattern.compile("lull-bundle-([0-9a-f]{32})-\\d+");
  private static final int FORMAT = 1;

  /** Small enough for one Secret even if it does not compress. */
  private static final int PART_BYTES = 900 << 10;

  private BundleSecrets() {}

  /** Every Secret of the agent's namespace. */
  public static Source<RawObject> source(String namespace) {
    return Source.of(StateSecrets.SECRET).inNamespace(namespace);
  }

  /** An id that no other bundle has. */
  public static String newId() {
    return UUID.randomUUID().toString().replace("-", "");
  }

  /**
   * The Secrets of a new bundle.
   *
   * @param base the {@link #version} of the placement that the bundle is to be given to
   */
  public static List<ObjectNode> manifests(
      String namespace, String placement, String base, String id, List<Item> items) {
    byte[] lines = new Chunk(items).lines();
    int count = (lines.length + PART_BYTES - 1) / PART_BYTES;
    List<ObjectNode> secrets = new ArrayList<>();
    for (int part = 0; part < count; part++) {
      byte[] slice =
          Arrays.copyOfRange(
              lines, part * PART_BYTES, Math.min(lines.length, (part + 1) * PART_BYTES));
      ObjectNode data = SecretPayload.pack(slice, FORMAT).get(0);
      data.put("position", SecretPayload.encode(position(id, part).getBytes(UTF_8)));
      data.put("count", SecretPayload.encode(String.valueOf(count).getBytes(UTF_8)));
      ObjectNode secret =
          StateSecrets.manifest(namespace, name(id, part), data).put("immutable", true);
      secret.withObject("/metadata/annotations").put(PLACEMENT, placement).put(BASE, base);
      secrets.add(secret);
    }
    return secrets;
  }

  private static String name(String id, int part) {
    return "lull-bundle-" + position(id, part);
  }

  private static String position(String id, int part) {
    return id + "-" + part;
  }

  /**
   * The objects of a placement's bundle.
   *
   * @param secrets gives a Secret of the agent's namespace by its name
   */
  public static List<Item> read(
      String placement, String id, Function<String, Optional<RawObject>> secrets)
      throws DamagedStateException {
    ByteArrayOutputStream lines = new ByteArrayOutputStream();
    int count = 1;
    for (int part = 0; part < count; part++) {
      String name = name(id, part);
      RawObject secret =
          secrets.apply(name).orElseThrow(() -> new DamagedStateException(name, "is missing"));
      ObjectNode tree = secret.tree();
      if (!annotation(tree, PLACEMENT).equals(placement)) {
        throw new DamagedStateException(name, "belongs to another placement");
      }
      JsonNode data = tree.path("data");
      lines.writeBytes(
          SecretPayload.unpack(
              name, number -> Optional.of(data).filter(any -> number == 0), bytes -> bytes));
      int stated = requireNonNullElse(Ints.tryParse(SecretPayload.text(data, "count")), 0);
      count = part == 0 ? stated : count;
      if (stated < 1
          || stated != count
          || !SecretPayload.text(data, "position").equals(position(id, part))
          || lines.size() > FleetSettings.Limits.MOST_BYTES) {
        throw new DamagedStateException(name, "is damaged");
      }
    }
    try {
      List<Item> items = Chunk.parse(lines.toByteArray()).items();
      checkArgument(!items.isEmpty());
      return items;
    } catch (JacksonException | IllegalArgumentException e) {
      // The cause is left out, since its message may quote a Secret of the bundle.
      throw new DamagedStateException(name(id, 0), "is damaged");
    }
  }

  /** The id of the bundle that a Secret is part of, if it is part of one. */
  public static Optional<String> idOf(RawObject secret) {
    Matcher name = NAME.matcher(secret.name());
    return name.matches() ? Optional.of(name.group(1)) : Optional.empty();
  }

  /** The name of the placement that a Secret holds part of a bundle for, if it does. */
  public static Optional<String> placementOf(RawObject secret) {
    return idOf(secret)
        .map(any -> annotation(secret.tree(), PLACEMENT))
        .filter(name -> !name.isEmpty());
  }

  /** The {@link #version} that the placement had when this part was written. */
  public static String baseOf(RawObject secret) {
    return annotation(secret.tree(), BASE);
  }

  /** Changes with a placement's spec, and never comes back while it exists. */
  public static String version(Optional<RawObject> placement) {
    return placement.map(found -> found.uid() + "/" + found.generation()).orElse("none");
  }

  /** The Secret that exists for as long as a placement has objects on a member. */
  public static Key recordOf(String namespace, Key placement) {
    return Key.of(namespace, StateSecrets.recordName(placement));
  }

  private static String annotation(ObjectNode secret, String key) {
    return secret.at("/metadata/annotations").path(key).asString("");
  }
}
