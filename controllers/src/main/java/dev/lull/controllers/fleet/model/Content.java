package dev.lull.controllers.fleet.model;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.Lists;
import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.OverridePolicy;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.kinds.ApplyOrder;
import dev.lull.controllers.fleet.kinds.Kinds;
import dev.lull.controllers.fleet.override.Overrides;
import dev.lull.controllers.fleet.override.Variant;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What one revision holds: the selected objects, and the overrides that bear on them. */
public final class Content {
  private static final Kind OVERRIDE = new Kind(FleetApi.GROUP, FleetApi.VERSION, "Override");
  private static final Comparator<Item> ORDER = Comparator.comparing(Item::id, ApplyOrder.APPLY);

  private static final Set<String> ONE_BY_DEFAULT =
      Set.of("Deployment", "StatefulSet", "ReplicaSet");
  private static final int MOST_RECIPIENTS = 8_192;

  private static final Interner<Content> SHARED = Interners.newWeakInterner();

  /** No objects. */
  public static final Content NONE = new Content(List.of());

  private final List<Item> items;
  private final List<Item> objects;
  private final List<Item> envelopes;
  private final Overrides overrides;
  private final String digest;
  private final long bytes;
  private final Supplier<Footprint> footprint;
  private final Supplier<Map<ObjectId, Integer>> workloads;

  // Most contents need neither, and an empty cache takes more heap than a small content.
  private final Supplier<LoadingCache<Scaled, Rendering>> scaled =
      Suppliers.memoize(Content::newScaled);
  private final Supplier<LoadingCache<Recipient, Rendering>> byMember =
      Suppliers.memoize(this::newByMember);

  private final Supplier<Rendering> withoutOverrides;

  /** Content made of the items of its chunks. */
  public Content(Collection<Item> objectsAndOverrides) {
    items = ImmutableList.sortedCopyOf(ORDER, objectsAndOverrides);
    List<Item> placed =
        items.stream().filter(item -> !item.id().group().equals(FleetApi.GROUP)).toList();
    objects = placed;
    envelopes =
        items.stream()
            .filter(item -> FleetApi.isEnvelope(item.id().group(), item.id().kind()))
            .toList();
    overrides =
        new Overrides(
            items.stream()
                .filter(Content::isOverride)
                .map(
                    item ->
                        Json.MAPPER.treeToValue(item.tree().get("spec"), Overrides.Source.class))
                .toList());
    digest = Item.digest(items);
    bytes = items.stream().mapToLong(Item::size).sum();
    footprint = Suppliers.memoize(() -> Footprint.of(Lists.transform(placed, Item::id)));
    workloads = Suppliers.memoize(() -> replicasOf(placed));
    withoutOverrides =
        Suppliers.memoize(() -> Rendering.of(placed, Overrides.NONE.variantFor("", Map.of())));
  }

  private static LoadingCache<Scaled, Rendering> newScaled() {
    return CacheBuilder.newBuilder()
        .concurrencyLevel(1)
        .weakValues()
        .build(CacheLoader.from(key -> key.whole().scaledTo(key.replicas())));
  }

  private LoadingCache<Recipient, Rendering> newByMember() {
    LoadingCache<Variant, Rendering> renderings =
        CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .weakValues()
            .build(CacheLoader.from(variant -> Rendering.of(objects, variant)));
    return CacheBuilder.newBuilder()
        .concurrencyLevel(1)
        .maximumSize(MOST_RECIPIENTS)
        .build(
            CacheLoader.from(
                to -> renderings.getUnchecked(overrides.variantFor(to.member(), to.labels()))));
  }

  /** Content made of these. */
  public static Content of(Collection<Item> objects, Overrides overrides) {
    List<Item> items = new ArrayList<>(objects);
    for (Overrides.Source source : overrides.sources()) {
      ObjectNode manifest =
          Json.object().put("apiVersion", OVERRIDE.apiVersion()).put("kind", OVERRIDE.name());
      manifest
          .putObject("metadata")
          .put("namespace", source.namespace())
          .put("name", source.name());
      items.add(Item.of(manifest.set("spec", Json.MAPPER.valueToTree(source))));
    }
    return new Content(items);
  }

  /** The equal content that is in memory already, with its renderings, or else this. */
  public Content shared() {
    return SHARED.intern(this);
  }

  private static boolean isOverride(Item item) {
    return item.id().type().equals(OVERRIDE);
  }

  /** For each envelope, a list of the objects that came out of it. No member is sent these. */
  public List<Item> envelopes() {
    return envelopes;
  }

  /** The objects, in the order in which they are applied. */
  public List<Item> objects() {
    return objects;
  }

  /** Those of these overrides that bear on some objects of a placement. */
  public static Overrides overridesFor(
      Placement placement, Collection<? extends OverridePolicy> all, List<Item> objects) {
    if (all.isEmpty()) {
      return Overrides.NONE;
    }
    Map<ObjectId, Item> byId = new HashMap<>();
    objects.stream()
        .filter(item -> !item.id().group().equals(FleetApi.GROUP))
        .forEach(item -> byId.put(item.id(), item));
    return Overrides.of(placement, all, byId.keySet(), id -> labels(requireNonNull(byId.get(id))));
  }

  private static Map<String, String> labels(Item item) {
    Map<String, String> labels = new HashMap<>();
    item.tree()
        .at("/metadata/labels")
        .forEachEntry((key, value) -> labels.put(key, value.asString("")));
    return labels;
  }

  /** Changes with any object or override. */
  public String digest() {
    return digest;
  }

  /** How it exceeds the limits, if it does. */
  public Optional<String> excess(FleetSettings.Limits limits) {
    if (objects.size() <= limits.objects() && bytes <= limits.bytes()) {
      return Optional.empty();
    }
    return Optional.of(
        "%s objects of %s bytes are selected, and the limits are %s and %s; members keep what they have"
            .formatted(objects.size(), bytes, limits.objects(), limits.bytes()));
  }

  /** Where its objects live. */
  public Footprint footprint() {
    return footprint.get();
  }

  /** The objects as one member gets them. Members that the same rules select share the result. */
  public Rendering renderFor(String member, Map<String, String> labels) {
    return overrides.sources().isEmpty()
        ? withoutOverrides.get()
        : byMember.get().getUnchecked(new Recipient(member, labels));
  }

  /** The same, with the member's share of each workload whose replicas are divided. */
  public Rendering renderFor(
      String member, Map<String, String> labels, Map<String, Integer> replicas) {
    Rendering whole = renderFor(member, labels);
    return replicas.isEmpty() ? whole : scaled.get().getUnchecked(new Scaled(whole, replicas));
  }

  /** The replicas of each object that has some. */
  public Map<ObjectId, Integer> workloads() {
    return workloads.get();
  }

  private static Map<ObjectId, Integer> replicasOf(List<Item> objects) {
    Map<ObjectId, Integer> replicas = new HashMap<>();
    for (Item item : objects) {
      if (item.hasReplicas() || ONE_BY_DEFAULT.contains(Kinds.builtInName(item.id().type()))) {
        JsonNode count = item.tree().at("/spec/replicas");
        if (count.isMissingNode() || (count.isInt() && count.intValue() >= 0)) {
          replicas.put(item.id(), count.asInt(1));
        }
      }
    }
    return replicas;
  }

  /** The overrides that bear on the objects. */
  public Overrides overrides() {
    return overrides;
  }

  /** The parts in which it is stored. */
  public List<Chunk> chunks() {
    return Chunk.split(items);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Content that && digest.equals(that.digest);
  }

  @Override
  public int hashCode() {
    return digest.hashCode();
  }

  private record Recipient(String member, Map<String, String> labels) {}

  private record Scaled(Rendering whole, Map<String, Integer> replicas) {}
}
