package dev.lull.controllers.fleet.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.hash.Hashing;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.kinds.HelmHook;
import dev.lull.controllers.fleet.kinds.Kinds;
import dev.lull.model.Json;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.node.ObjectNode;

/**
 * One object of a revision, as compact JSON with sorted fields. Equal items are one instance, so
 * revisions and members share their bytes.
 */
public final class Item {
  private static final Interner<Item> INSTANCES = Interners.newWeakInterner();

  private final ObjectId id;
  private final byte[] json;
  private final String digest;
  private final boolean hasReplicas;
  private final @Nullable HelmHook hook;

  private Item(JsonNode object, byte[] json) {
    this.id = ObjectId.of(object);
    this.json = json;
    this.digest = digest(json);
    this.hasReplicas = object.path("spec").has("replicas");
    this.hook = HelmHook.of(object).orElse(null);
  }

  /** The item for a manifest. */
  public static Item of(ObjectNode object) {
    byte[] json =
        Json.MAPPER
            .writer()
            .with(JsonNodeFeature.WRITE_PROPERTIES_SORTED)
            .writeValueAsBytes(object);
    return INSTANCES.intern(new Item(object, json));
  }

  static Item parse(byte[] json) {
    return INSTANCES.intern(new Item(Json.MAPPER.readTree(json), json));
  }

  /** 32 hexadecimal digits that change with the bytes. */
  public static String digest(byte[] bytes) {
    return Hashing.sha256().hashBytes(bytes).toString().substring(0, 32);
  }

  static String digest(List<Item> items) {
    return digest(items.stream().map(Item::digest).collect(Collectors.joining()).getBytes(UTF_8));
  }

  /** 32 hexadecimal digits that change with the content. */
  public String digest() {
    return digest;
  }

  /** Names the object. */
  public ObjectId id() {
    return id;
  }

  /** Whether it has a {@code spec.replicas} that an autoscaler could want. */
  public boolean hasReplicas() {
    return hasReplicas;
  }

  /** The Helm hook that it is, if it is one. */
  public Optional<HelmHook> hook() {
    return Optional.ofNullable(hook);
  }

  /** Whether its digest would let someone test a guess of a secret. */
  public boolean isSecret() {
    return Kinds.builtInName(id.type()).equals("Secret");
  }

  /** A new tree of the object. */
  public ObjectNode tree() {
    return Json.MAPPER.readValue(json, ObjectNode.class);
  }

  /** The length of its JSON. */
  public int size() {
    return json.length;
  }

  void writeLine(ByteArrayOutputStream out) {
    out.writeBytes(json);
    out.write('\n');
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Item that && digest.equals(that.digest);
  }

  @Override
  public int hashCode() {
    return digest.hashCode();
  }

  @Override
  public String toString() {
    return id.toString();
  }
}
