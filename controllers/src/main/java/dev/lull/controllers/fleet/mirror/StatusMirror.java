package dev.lull.controllers.fleet.mirror;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import dev.lull.Cluster;
import dev.lull.Context;
import dev.lull.RbacRule;
import dev.lull.Source;
import dev.lull.controllers.fleet.api.ConditionStatus;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.ReportBackStrategy;
import dev.lull.controllers.fleet.api.StatusText;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.kinds.Cleaning;
import dev.lull.controllers.fleet.kinds.Kinds;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.Contents;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.MemberReport;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.rollout.RolloutDecision;
import dev.lull.controllers.fleet.watch.Waker;
import dev.lull.controllers.fleet.watch.Watch;
import dev.lull.controllers.fleet.watch.Watches;
import dev.lull.discovery.ApiResource;
import dev.lull.model.ApiException;
import dev.lull.model.Condition;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.node.ObjectNode;

/**
 * Copies the status of a placement's objects from its one member to the originals on the hub.
 *
 * <p>A status is written when the member's changes or the original is edited, and never because
 * someone else has changed it on the hub. So a controller that runs on the hub is not fought.
 */
public final class StatusMirror {
  private static final String CONDITION = "StatusMirrored";
  private static final Set<String> CONTAINERS = Set.of("Namespace", "CustomResourceDefinition");
  private static final int REFUSAL_RETRY_INTERVALS = 30;

  private final Cluster hub;
  private final FleetSettings settings;
  private final Watches watches;
  private final Map<Key, State> states = new ConcurrentHashMap<>();

  /** Watches nothing until a placement asks. */
  public StatusMirror(Cluster hub, FleetSettings settings, Waker waker) {
    this.hub = hub;
    this.settings = settings;
    this.watches =
        new Watches(
            hub,
            "fleet-mirror",
            (kind, namespace) -> {
              Source<RawObject> source = Watches.within(namespace, Source.of(kind));
              return Cleaning.needsManagedFields(kind) ? source.withManagedFields() : source;
            },
            (change, users) -> {
              if (change.generationChanged()) {
                users.get().forEach(key -> waker.wake(key, "a mirrored object changed", false));
              }
            },
            key -> waker.wake(key, "the cache of mirrored objects synced or failed", true));
  }

  /** The rights that it needs on the hub. */
  public static List<RbacRule> rules(FleetSettings settings) {
    return settings.mirroredResources().stream()
        .map(name -> Splitter.on('.').limit(2).splitToList(name))
        .map(
            parts ->
                RbacRule.of(
                    parts.size() > 1 ? parts.get(1) : "", parts.get(0) + "/status", "patch"))
        .toList();
  }

  /** Stops the watches that only this placement needed. */
  public void forget(Key placement) {
    if (states.remove(placement) != null) {
      watches.release(placement);
    }
  }

  /**
   * Writes what is due. One thread at a time may ask for one placement.
   *
   * @param onHub what the placement selects now
   */
  public void sync(
      Context<?> context,
      Placement placement,
      RolloutDecision decision,
      Content onHub,
      Contents contents,
      WakeTime wake) {
    Optional<Condition> stored =
        placement.status().conditions().stream()
            .filter(each -> each.type().equals(CONDITION))
            .findFirst();
    if (!placement
        .spec()
        .strategy()
        .reportBackStrategy()
        .mirrorsTo()
        .equals(Optional.of(ReportBackStrategy.Destination.OriginalResource))) {
      forget(placement.key());
      stored.ifPresent(
          any -> context.status(new ConditionStatus(List.of(Condition.removed(CONDITION)))));
      return;
    }
    Set<String> picks = decision.record().picks().members();
    for (MemberState member : decision.members()) {
      Optional<MemberReport> report =
          member.report().filter(it -> it.complete() && it.obstacle().isEmpty());
      if (picks.equals(Set.of(member.name())) && report.isPresent()) {
        Content assigned =
            decision
                .record()
                .revision(member.assignment().revision())
                .flatMap(contents::of)
                .orElse(Content.NONE);
        State state = states.computeIfAbsent(placement.key(), any -> new State());
        new Pass(placement.key(), state, onHub, assigned, wake)
            .run(report.get().statuses())
            .filter(
                next ->
                    stored
                        .filter(
                            it ->
                                it.reason().equals(next.reason())
                                    && it.message().equals(next.message()))
                        .isEmpty())
            .ifPresent(next -> context.status(new ConditionStatus(List.of(next))));
      }
    }
  }

  /** Losing it costs a comparison for each object. */
  private static final class State {
    final Map<ObjectId, Attempt> attempts = new HashMap<>();
    Instant nextWrite = Instant.EPOCH;
  }

  /**
   * The last try for one object.
   *
   * @param inputs all that the status was made from
   * @param refusal empty unless the hub refused it
   */
  private record Attempt(List<Object> inputs, String refusal, Instant time) {}

  private final class Pass {
    private final State state;
    private final Map<ObjectId, Item> onHub;
    private final Map<ObjectId, Item> assigned;
    private final Watches.Use use;
    private final WakeTime wake;
    private final Instant now = hub.clock().instant();
    private final boolean mayWrite;
    private boolean finished = true;

    Pass(Key placement, State state, Content onHub, Content assigned, WakeTime wake) {
      this.state = state;
      this.onHub = Maps.uniqueIndex(onHub.objects(), Item::id);
      this.assigned = Maps.uniqueIndex(assigned.objects(), Item::id);
      this.use = watches.use(placement);
      this.wake = wake;
      this.mayWrite = !now.isBefore(state.nextWrite);
    }

    /** Returns the placement's condition; empty while some object has yet to be tried. */
    Optional<Condition> run(List<MemberReport.ObjectStatus> statuses) {
      Set<String> unlisted = new TreeSet<>();
      state.attempts.keySet().retainAll(onHub.keySet());
      for (MemberReport.ObjectStatus status : statuses) {
        ObjectId id = status.object();
        Optional<ApiResource> resource =
            hub.apis().find(id.type()).filter(it -> it.subresources().contains("status"));
        // A Namespace's or a CRD's status is the hub's own business.
        if (resource.isPresent()
            && onHub.containsKey(id)
            && !CONTAINERS.contains(Kinds.builtInName(id.type()))) {
          String name = resource.get().plural() + (id.group().isEmpty() ? "" : "." + id.group());
          if (settings.mirroredResources().contains(name)) {
            mirror(status);
          } else {
            unlisted.add(name);
          }
        }
      }
      use.releaseTheRest();
      return finished ? Optional.of(condition(unlisted)) : Optional.empty();
    }

    private Condition condition(Set<String> unlisted) {
      String note =
          unlisted.isEmpty()
              ? ""
              : "Left out, since the agent's setting mirrored-resources lacks them: "
                  + String.join(", ", unlisted);
      return state.attempts.values().stream()
          .map(Attempt::refusal)
          .filter(refusal -> !refusal.isEmpty())
          .min(Comparator.naturalOrder())
          .map(refusal -> Condition.of(CONDITION, false, "Refused", StatusText.abbreviate(refusal)))
          .orElse(Condition.of(CONDITION, true, "Mirrored", StatusText.abbreviate(note)));
    }

    private void mirror(MemberReport.ObjectStatus status) {
      ObjectId id = status.object();
      Watch watch = use.of(id.type(), id.namespace());
      if (!watch.isCurrent()) {
        finished = false;
        return;
      }
      Item selected = requireNonNull(onHub.get(id));
      boolean current = selected.equals(assigned.get(id));
      RawObject original = watch.cache().get(Key.of(id.namespace(), id.name())).orElse(null);
      if (original == null) {
        state.attempts.remove(id);
        return;
      }
      List<Object> inputs =
          List.of(original.uid(), original.generation(), selected.digest(), current, status);
      Attempt last = state.attempts.get(id);
      if (last != null && last.inputs().equals(inputs) && !isRetryDue(last)) {
        return;
      }
      if (!mayWrite) {
        wake.at(state.nextWrite);
        finished = false;
        return;
      }
      ObjectNode live = original.tree();
      String refusal = "";
      try {
        ObjectNode wanted = MirroredStatus.of(status, original.generation(), current);
        if (isSource(live, selected)
            && hub.status(original, MirroredStatus.replacing(live.path("status"), wanted))) {
          state.nextWrite = now.plus(settings.intervals().status());
        }
      } catch (ApiException e) {
        if (!Set.of(400, 403, 422).contains(e.code())) {
          throw e;
        }
        refusal = id + ": " + e.getMessage();
        state.nextWrite = now.plus(settings.intervals().status());
        wake.at(retryTime(now));
      }
      state.attempts.put(id, new Attempt(inputs, refusal, now));
    }

    private boolean isRetryDue(Attempt last) {
      boolean waits = now.isBefore(retryTime(last.time()));
      if (!last.refusal().isEmpty() && waits) {
        wake.at(retryTime(last.time()));
      }
      return !last.refusal().isEmpty() && !waits;
    }

    private Instant retryTime(Instant refused) {
      return refused.plus(settings.intervals().retry().multipliedBy(REFUSAL_RETRY_INTERVALS));
    }
  }

  /** An object from a bundle or an envelope may have a namesake on the hub, which is left alone. */
  private static boolean isSource(ObjectNode live, Item selected) {
    ObjectNode cleaned = Cleaning.clean(live);
    ObjectNode manifest = selected.tree();
    if (manifest.path("spec") instanceof ObjectNode spec
        && !cleaned.path("spec").has("ttlSecondsAfterFinished")) {
      spec.remove("ttlSecondsAfterFinished");
    }
    return Json.digest(cleaned).equals(Json.digest(manifest));
  }
}
