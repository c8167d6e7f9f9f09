package dev.lull.controllers.fleet.source;

import dev.lull.Cache;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.ResourceSelector;
import dev.lull.controllers.fleet.kinds.Cleaning;
import dev.lull.controllers.fleet.kinds.Exclusions;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.watch.Watch;
import dev.lull.controllers.fleet.watch.Watches;
import dev.lull.discovery.ApiCatalog;
import dev.lull.discovery.ApiResource;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Answers one selection from the hub's caches, and notes each answer that proves no absence. */
final class HubReader implements Hub {
  private static final String TTL = "/spec/ttlSecondsAfterFinished";

  private final ApiCatalog apis;
  private final Watches.Use watches;
  private final Duration patience;
  private final WakeTime awaited = new WakeTime();
  private final Map<Blind, String> blind = new HashMap<>();
  private final Map<String, String> namespaceUids = new HashMap<>();
  private final Map<ObjectId, JsonNode> timesToLive = new HashMap<>();

  HubReader(ApiCatalog apis, Watches.Use watches, Duration patience) {
    this.apis = apis;
    this.watches = watches;
    this.patience = patience;
  }

  /** A kind whose version is no longer served moves over to one that is. */
  private Optional<ApiResource> resolve(Kind kind) {
    return apis.find(kind).or(() -> apis.versions(kind.group(), kind.name()).stream().findFirst());
  }

  @Override
  public Optional<Served> find(Kind kind) {
    apis.doubtAboutGroup(kind.group())
        .ifPresent(doubt -> blind.put(new Blind(kind.group(), kind.name(), ""), doubt));
    return describe(kind);
  }

  /** As {@link #find}, for a kind whose objects are not read from the hub. */
  Optional<Served> describe(Kind kind) {
    return resolve(kind).map(HubReader::served);
  }

  @Override
  public List<Served> namespacedKinds() {
    return apis.resources().stream()
        .filter(ApiResource::namespaced)
        .map(HubReader::served)
        .toList();
  }

  private static Served served(ApiResource resource) {
    return new Served(
        resource.kind(),
        resource.namespaced(),
        resource.verbs().containsAll(List.of("list", "watch")));
  }

  @Override
  public List<ObjectNode> objects(ResourceSelector selector, String namespace) {
    Kind kind = resolve(selector.type()).map(ApiResource::kind).orElse(selector.type());
    Watch watch = watches.of(kind, namespace);
    // Only its Service tells whether an Endpoints object was generated.
    boolean endpoints = kind.group().isEmpty() && kind.name().equals("Endpoints");
    for (Watch needed :
        endpoints
            ? List.of(watch, watches.of(Kind.of("v1", "Service"), namespace))
            : List.of(watch)) {
      Watch.Lag lag = needed.lag(patience).orElse(null);
      if (lag != null) {
        lag.awaitedUntil().ifPresent(awaited::at);
        blind.put(new Blind(kind.group(), kind.name(), namespace), lag.trouble());
        return List.of();
      }
    }
    Cache<RawObject> cache = watch.cache();
    List<RawObject> candidates =
        !selector.name().isEmpty()
            ? cache.get(Key.of(namespace, selector.name())).stream().toList()
            : namespace.isEmpty() ? cache.all() : cache.inNamespace(namespace);
    if (selector.selectsNamespaces()) {
      candidates.forEach(each -> namespaceUids.put(each.name(), each.uid()));
    }
    List<ObjectNode> found =
        candidates.stream()
            .filter(object -> selector.matches(object.name(), object.labels()))
            .map(RawObject::tree)
            .toList();
    found.stream()
        .filter(object -> !object.at(TTL).isMissingNode())
        .forEach(object -> timesToLive.put(ObjectId.of(object), object.at(TTL)));
    return found;
  }

  /** A revision keeps a Job's TTL, which is never sent but tells why the Job may leave the hub. */
  Item item(ObjectNode cleaned) {
    JsonNode timeToLive = timesToLive.get(ObjectId.of(cleaned));
    if (timeToLive != null) {
      cleaned.withObjectProperty("spec").set("ttlSecondsAfterFinished", timeToLive);
    }
    return Item.of(cleaned);
  }

  /** Whether two states of an object would give the same selection. */
  static boolean alike(ObjectNode before, ObjectNode after, Exclusions exclusions) {
    return exclusions.ofObject(before).equals(exclusions.ofObject(after))
        && before.at("/metadata/labels").equals(after.at("/metadata/labels"))
        && before.at(TTL).equals(after.at(TTL))
        && Cleaning.clean(before).equals(Cleaning.clean(after));
  }

  /** The UID of a Namespace that the selection came across; otherwise empty. */
  String namespaceUid(String name) {
    return namespaceUids.getOrDefault(name, "");
  }

  /** Until when some cache is still worth waiting for. */
  Optional<Instant> awaitedUntil() {
    return awaited.time();
  }

  /** What could not be read, and why. */
  Map<Blind, String> blind() {
    return blind;
  }

  /**
   * A kind that could not be read.
   *
   * @param namespace empty for all
   */
  record Blind(String group, String kind, String namespace) {
    boolean hides(ObjectId id) {
      // Without its Namespace, nobody looked for what is inside.
      return (group.isEmpty() && kind.equals("Namespace"))
          || (group.equals(id.group())
              && kind.equals(id.kind())
              && (namespace.isEmpty() || namespace.equals(id.namespace())));
    }
  }
}
