package dev.lull.controllers.fleet.bundle;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.kinds.ApplyOrder;
import dev.lull.controllers.fleet.kinds.Authored;
import dev.lull.controllers.fleet.model.Footprint;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** Turns a request's documents into the objects of a bundle. It does no I/O. */
final class BundleObjects {
  private static final Set<String> TEST_HOOKS = Set.of("test", "test-success", "test-failure");
  private static final Set<String> ON_EVERY_CLUSTER =
      Set.of("default", "kube-system", "kube-public", "kube-node-lease");

  private BundleObjects() {}

  /**
   * Each object once, in its namespace, and in an order that does not depend on the input's.
   *
   * @param stored the objects of the last apply
   * @param warnings hears of what is left out
   * @throws IllegalArgumentException with the place of a fault
   */
  static List<Item> of(
      BundleRequest request,
      String namespace,
      List<Item> stored,
      KindScopes scopes,
      FleetSettings settings,
      Consumer<String> warnings) {
    SortedMap<ObjectId, Item> objects = new TreeMap<>(ApplyOrder.APPLY);
    Set<Kind> unserved = new HashSet<>();
    Map<ObjectId, String> places = new TreeMap<>(ApplyOrder.APPLY);
    for (BundleRequest.Document document : request.documents()) {
      if (isTestHook(document.object())) {
        warnings.accept(ObjectId.of(document.object()) + " is left out: it is a Helm test hook");
        continue;
      }
      ObjectNode manifest = inNamespace(document, namespace, scopes);
      Item item = Item.of(manifest);
      Item earlier = objects.putIfAbsent(item.id(), item);
      checkArgument(
          earlier == null || earlier.equals(item),
          "%s: metadata.name: %s is also at %s, with other content",
          document.where(),
          item.id(),
          places.get(item.id()));
      places.putIfAbsent(item.id(), document.where());
      if (scopes.isNamespaced(item.id().type()).isEmpty() && unserved.add(item.id().type())) {
        warnings.accept(
            document.where()
                + ": no cluster is known to serve "
                + item.id().type()
                + "; a member gets it once it does");
      }
    }
    checkArgument(!objects.isEmpty(), "The input holds nothing but test hooks");
    // A namespace that an earlier apply added stays for as long as objects are in it.
    foreignNamespaces(List.copyOf(objects.values())).stream()
        .map(BundleObjects::namespace)
        .filter(stored::contains)
        .forEach(item -> objects.put(item.id(), item));
    if (request.createNamespace() && !ON_EVERY_CLUSTER.contains(namespace)) {
      Item item = namespace(namespace);
      objects.putIfAbsent(item.id(), item);
    }
    List<Item> items = List.copyOf(objects.values());
    Authored.exclusions(Lists.transform(items, Item::tree), settings.exclusions())
        .forEach((id, reason) -> warnings.accept(id + " will not be placed: " + reason));
    long bytes = items.stream().mapToLong(Item::size).sum();
    FleetSettings.Limits limits = settings.limits();
    checkArgument(
        items.size() <= limits.objects() && bytes <= limits.bytes(),
        "The input has %s objects of %s bytes, and a placement's limits are %s and %s",
        items.size(),
        bytes,
        limits.objects(),
        limits.bytes());
    return items;
  }

  private static Item namespace(String name) {
    ObjectNode manifest = Json.object().put("apiVersion", "v1").put("kind", "Namespace");
    manifest.putObject("metadata").put("name", name);
    return Item.of(manifest);
  }

  /** The namespaces that objects are in, and that neither the bundle nor every cluster has. */
  static Set<String> foreignNamespaces(List<Item> objects) {
    List<ObjectId> ids = Lists.transform(objects, Item::id);
    Set<String> foreign = new TreeSet<>(Footprint.of(ids).namespaces());
    foreign.removeAll(ON_EVERY_CLUSTER);
    ids.stream().filter(Footprint::isNamespace).map(ObjectId::name).forEach(foreign::remove);
    return foreign;
  }

  private static boolean isTestHook(ObjectNode manifest) {
    String hook = manifest.at("/metadata/annotations").path("helm.sh/hook").asString("");
    List<String> events =
        Splitter.on(',').trimResults().omitEmptyStrings().splitToList(Ascii.toLowerCase(hook));
    return !events.isEmpty() && TEST_HOOKS.containsAll(events);
  }

  private static ObjectNode inNamespace(
      BundleRequest.Document document, String namespace, KindScopes scopes) {
    ObjectNode manifest = document.object().deepCopy();
    ObjectId id = ObjectId.of(manifest);
    Optional<Boolean> namespaced = scopes.isNamespaced(id.type());
    // A CRD's group has a dot, so this can only be a typo, which would prune the object that was
    // meant.
    checkArgument(
        namespaced.isPresent() || id.group().contains("."),
        "%s: kind: neither the hub nor a member has a kind %s in %s",
        document.where(),
        id.kind(),
        id.type().apiVersion());
    checkArgument(
        namespaced.isPresent() || !id.namespace().isEmpty(),
        "%s: metadata.namespace is missing, and neither the hub, a member nor a CRD in the input knows the kind %s. Give the namespace, or --cluster-scoped %s",
        document.where(),
        id.type(),
        id.kind());
    ObjectNode metadata = manifest.withObjectProperty("metadata");
    if (namespaced.orElse(true)) {
      metadata.put("namespace", id.namespace().isEmpty() ? namespace : id.namespace());
    } else {
      metadata.remove("namespace");
    }
    return manifest;
  }
}
