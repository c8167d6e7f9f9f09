package dev.lull.internal.leader;

import dev.lull.internal.http.ApiCalls;
import dev.lull.internal.http.ApiPaths;
import dev.lull.internal.http.ApiRequest;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.Timing;
import java.time.Duration;
import java.util.Base64;
import java.util.BitSet;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A group's Leases on the API server. */
final class ShardLeases implements ShardLease.Store {
  private static final String GROUP_LABEL = "shard.lull.dev/group";
  private static final String SLOTS_ANNOTATION = "shard.lull.dev/slots";

  private final ApiCalls calls;
  private final String group;
  private final String identity;
  private final String collection;
  private final Pattern names;

  ShardLeases(ApiCalls calls, Key group, String identity) {
    this.calls = calls;
    this.group = group.name();
    this.identity = identity;
    this.names = Pattern.compile(Pattern.quote(group.name()) + "-[-0-9a-f]{36}");
    this.collection = LeaderLease.collectionIn(group.namespace());
  }

  /** The name for a new replica's Lease. */
  static String newName(Key group) {
    return group.name() + "-" + UUID.randomUUID();
  }

  @Override
  public List<ShardLease> list() {
    String target = collection + ApiPaths.query("labelSelector", GROUP_LABEL + "=" + group);
    return calls
        .fetchTree(ApiRequest.get(target, LeaderLease.timeout(calls)).in(ApiRequest.Lane.EXEMPT))
        .path("items")
        .valueStream()
        .map(this::decode)
        // Whoever may patch some other Lease in the namespace can give it the label, but not the
        // name.
        .filter(lease -> names.matcher(lease.name()).matches())
        .toList();
  }

  @Override
  public void write(ShardLease lease) {
    ObjectNode body =
        Json.object().put("apiVersion", "coordination.k8s.io/v1").put("kind", "Lease");
    ObjectNode metadata =
        body.putObject("metadata").put("name", lease.name()).setAll(guardOf(lease));
    metadata.putObject("labels").put(GROUP_LABEL, group);
    metadata
        .putObject("annotations")
        .put(SLOTS_ANNOTATION, Base64.getEncoder().encodeToString(lease.claims().toByteArray()));
    body.putObject("spec")
        .put("holderIdentity", lease.active() ? identity : "")
        .put("leaseDurationSeconds", (lease.duration().toMillis() + 999) / 1000)
        .put("renewTime", LeaseLock.MICRO_TIME.format(calls.settings().clock().instant()));
    // A write that changes nothing keeps its version, and would not count as a sign of life.
    metadata.withObjectProperty("annotations").put("shard.lull.dev/follows", lease.version());
    if (lease.uid().isEmpty()) {
      send("POST", collection, body);
    } else {
      send("PUT", collection + ApiPaths.segment(lease.name()), body);
    }
  }

  @Override
  public void delete(ShardLease lease) {
    send(
        "DELETE",
        collection + ApiPaths.segment(lease.name()),
        Json.object().set("preconditions", guardOf(lease)));
  }

  private void send(String method, String target, ObjectNode body) {
    calls.fetch(
        ApiRequest.write(method, target, body, LeaderLease.timeout(calls))
            .in(ApiRequest.Lane.EXEMPT));
  }

  private ShardLease decode(JsonNode lease) {
    JsonNode metadata = lease.path("metadata");
    return new ShardLease(
        metadata.path("name").asString(""),
        metadata.path("uid").asString(""),
        metadata.path("resourceVersion").asString(""),
        !lease.at("/spec/holderIdentity").asString("").isEmpty(),
        Duration.ofSeconds(
            lease
                .at("/spec/leaseDurationSeconds")
                .asLong(calls.time(Timing.LEASE_DURATION).toSeconds() + 1)),
        claimsIn(metadata.path("annotations").path(SLOTS_ANNOTATION).asString("?")));
  }

  private static BitSet claimsIn(String annotation) {
    try {
      return BitSet.valueOf(Base64.getDecoder().decode(annotation)).get(0, Slots.COUNT);
    } catch (IllegalArgumentException damaged) {
      // Its replica may hold any slot, until it renews or expires.
      BitSet all = new BitSet();
      all.set(0, Slots.COUNT);
      return all;
    }
  }

  private static ObjectNode guardOf(ShardLease lease) {
    return lease.uid().isEmpty()
        ? Json.object()
        : Json.object().put("uid", lease.uid()).put("resourceVersion", lease.version());
  }
}
