package dev.lull.controllers.fleet.bundle;

import static com.google.common.base.Preconditions.checkState;

import dev.lull.ApplyOption;
import dev.lull.Cluster;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.kinds.ApplyOrder;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.store.BundleSecrets;
import dev.lull.model.ApiException;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** Stores a bundle and gives it to its placement, in one step as far as the fleet can see. */
public final class BundleWriter {
  /** Secrets that were written longer ago than this may be collected, so they are not used. */
  static final Duration LONGEST_ATTEMPT = Duration.ofMinutes(15);

  private static final int MOST_ATTEMPTS = 10;

  private BundleWriter() {}

  /**
   * What an apply did.
   *
   * @param written false if the hub had all of it already
   * @param generation of the placement, which a status must have observed to be about this apply
   */
  public record Applied(
      boolean created,
      boolean written,
      long generation,
      int objects,
      int added,
      int changed,
      int removed) {}

  /**
   * Of several applies at once, the last to finish counts.
   *
   * @throws IllegalArgumentException if the request is wrong; nothing has been stored then
   * @throws IllegalStateException if all that it asks for is a bundle that has been undone
   */
  public static Applied apply(
      Cluster hub, FleetSettings settings, BundleRequest request, Consumer<String> warnings)
      throws InterruptedException {
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      Instant deadline = hub.clock().instant().plus(LONGEST_ATTEMPT);
      BundleChange change =
          BundleChange.of(hub, settings, request, attempt == 0 ? warnings : said -> {});
      if (change.isNewBundle()) {
        BundleSecrets.manifests(
                settings.namespace(),
                change.name(),
                BundleSecrets.version(change.live()),
                change.id(),
                change.objects())
            .forEach(secret -> hub.apply(secret, ApplyOption.CREATE_ONLY));
      }
      Optional<ObjectNode> placement = commit(hub, change, deadline);
      if (placement.isPresent()) {
        Applied applied = outcome(change, placement.get());
        Optional<String> undone = change.undone(hub, settings);
        // A pipeline that is run again must not take this for a release.
        checkState(applied.written() || undone.isEmpty(), "%s", undone.orElse(""));
        undone.ifPresent(warnings);
        return applied;
      }
    }
    throw new IllegalStateException(
        "The placement "
            + request.name()
            + " keeps being changed by others; this input was not applied");
  }

  /** Empty if the placement's spec is no longer the one that the change was made for. */
  private static Optional<ObjectNode> commit(Cluster hub, BundleChange change, Instant deadline) {
    String base = BundleSecrets.version(change.live());
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      // Each status that the agent writes changes the resource version.
      Optional<RawObject> live = hub.getLive(BundleChange.PLACEMENT, Key.of(change.name()));
      if (!BundleSecrets.version(live).equals(base) || hub.clock().instant().isAfter(deadline)) {
        break;
      }
      try {
        return Optional.of(
            live.isEmpty()
                ? hub.apply(change.placement(), ApplyOption.CREATE_ONLY)
                : hub.patch(live.get().tree(), Json.object().set("spec", change.specPatch())));
      } catch (ApiException e) {
        if (e.code() != 409) {
          throw e;
        }
      }
    }
    return Optional.empty();
  }

  private static Applied outcome(BundleChange change, ObjectNode placement) {
    checkState(
        placement.at("/spec/bundle/id").asString("").equals(change.id()),
        "The hub dropped spec.bundle, since its CRDs are older than this command; update them with: lull crds | kubectl apply --server-side -f -");
    Map<ObjectId, Item> before = new TreeMap<>(ApplyOrder.APPLY);
    change.stored().forEach(item -> before.put(item.id(), item));
    int added = 0;
    int changed = 0;
    for (Item item : change.objects()) {
      Item was = before.remove(item.id());
      added += was == null ? 1 : 0;
      changed += was == null || was.equals(item) ? 0 : 1;
    }
    long generation = placement.at("/metadata/generation").asLong();
    return new Applied(
        change.live().isEmpty(),
        change.live().filter(live -> live.generation() == generation).isEmpty(),
        generation,
        change.objects().size(),
        added,
        changed,
        before.size());
  }
}
