package dev.lull.controllers.fleet.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.kinds.ApplyOrder;
import dev.lull.controllers.fleet.override.OverrideException;
import dev.lull.controllers.fleet.override.Variant;
import dev.lull.model.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A revision's objects after the overrides for one member.
 *
 * @param objects in apply order; one whose override fails is here as the hub has it
 * @param failures why an object's override fails
 * @param withheld objects that an override keeps from the member
 * @param autoscaled the workloads that an autoscaler among the objects scales
 * @param digest changes with anything that the member is sent
 */
public record Rendering(
    List<Item> objects,
    Map<ObjectId, String> failures,
    Set<ObjectId> withheld,
    Set<ObjectId> autoscaled,
    String digest) {

  /** No objects. */
  public static final Rendering NOTHING =
      new Rendering(List.of(), Map.of(), Set.of(), Set.of(), "");

  static Rendering of(List<Item> revision, Variant variant) {
    List<Item> objects = new ArrayList<>();
    Map<ObjectId, String> failures = new TreeMap<>();
    Set<ObjectId> withheld = new TreeSet<>(ApplyOrder.APPLY);
    for (Item item : revision) {
      try {
        Optional<Item> rendered =
            variant.touches(item.id())
                ? variant.render(item.tree()).map(Item::of)
                : Optional.of(item);
        rendered.ifPresentOrElse(objects::add, () -> withheld.add(item.id()));
      } catch (OverrideException e) {
        objects.add(item);
        failures.put(item.id(), Strings.nullToEmpty(e.getMessage()));
      }
    }
    Set<ObjectId> autoscaled = new TreeSet<>(ApplyOrder.APPLY);
    objects.stream()
        .filter(item -> item.id().group().equals("autoscaling"))
        .forEach(item -> scaleTarget(item.tree()).ifPresent(autoscaled::add));
    return new Rendering(
        List.copyOf(objects),
        failures.isEmpty() ? Map.of() : failures,
        withheld.isEmpty() ? Set.of() : withheld,
        autoscaled.isEmpty() ? Set.of() : autoscaled,
        digest(objects, failures));
  }

  private static String digest(List<Item> objects, Map<ObjectId, String> failures) {
    return Item.digest((Item.digest(objects) + failures.keySet()).getBytes(UTF_8));
  }

  /** Names a workload in a record, at whatever API version. */
  public static String workloadKey(ObjectId id) {
    return id.group() + " " + id;
  }

  /** With these replicas, by {@link #workloadKey}. */
  Rendering scaledTo(Map<String, Integer> replicas) {
    List<Item> scaled = new ArrayList<>();
    for (Item item : objects) {
      Integer share = replicas.get(workloadKey(item.id()));
      if (share == null) {
        scaled.add(item);
      } else {
        ObjectNode tree = item.tree();
        tree.withObjectProperty("spec").put("replicas", share);
        scaled.add(Item.of(tree));
      }
    }
    return new Rendering(scaled, failures, withheld, autoscaled, digest(scaled, failures));
  }

  /** The workload that a HorizontalPodAutoscaler scales. */
  public static Optional<ObjectId> scaleTarget(ObjectNode autoscaler) {
    JsonNode target = autoscaler.at("/spec/scaleTargetRef");
    String apiVersion = target.path("apiVersion").asString("");
    String group = apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
    return Optional.of(target.path("kind").asString(""))
        .filter(kind -> !kind.isEmpty())
        .map(
            kind ->
                ObjectId.of(
                    new Kind(group, "any", kind),
                    autoscaler.at("/metadata/namespace").asString(""),
                    target.path("name").asString("")));
  }

  /** Whether the member is to have this object, at whatever API version. */
  public boolean has(ObjectId id) {
    return find(id).isPresent();
  }

  /** The member's variant of an object, at whatever API version. */
  public Optional<Item> find(ObjectId id) {
    int index = Collections.binarySearch(Lists.transform(objects, Item::id), id, ApplyOrder.APPLY);
    return index < 0 ? Optional.empty() : Optional.of(objects.get(index));
  }

  // Each report is compared with its work, which must not cost a look at every object.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Rendering that
        && digest.equals(that.digest)
        && failures.equals(that.failures)
        && withheld.equals(that.withheld);
  }

  @Override
  public int hashCode() {
    return digest.hashCode();
  }
}
