package dev.lull.controllers.fleet.member;

import static java.util.Objects.requireNonNullElse;

import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.api.MemberStatus;
import dev.lull.controllers.fleet.api.PullNames;
import dev.lull.controllers.fleet.api.StatusText;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.remote.Heartbeat;
import dev.lull.controllers.fleet.remote.MemberFacts;
import dev.lull.controllers.fleet.remote.MemberWork;
import dev.lull.controllers.fleet.remote.OrderWriter;
import dev.lull.controllers.fleet.remote.Pacer;
import dev.lull.controllers.fleet.remote.Presence;
import dev.lull.controllers.fleet.remote.ReportSheet;
import dev.lull.model.Condition;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps the work of each pulling member on the hub, and says how the member stands. */
final class PullingMembers {
  private static final int STATUS_INTERVALS = 15;

  private final MemberController.Parts parts;
  private final FleetSettings.Intervals intervals;
  private final Map<String, Served> served = new ConcurrentHashMap<>();

  private static final class Served {
    final String uid;
    final OrderWriter writer;
    final Instant since;
    final Pacer pacer;
    String acceptedId = "";

    Served(String uid, OrderWriter writer, Instant since, Pacer pacer) {
      this.pacer = pacer;
      this.uid = uid;
      this.writer = writer;
      this.since = since;
    }
  }

  PullingMembers(MemberController.Parts parts) {
    this.parts = parts;
    this.intervals = parts.settings().intervals();
  }

  /** The status to store; empty while the stored one stands. */
  Optional<MemberStatus> observe(MemberCluster member, WakeTime wake) throws RefusedException {
    String name = member.metadata().name();
    Instant now = parts.hub().clock().instant();
    Served state = served(member, now);
    Optional<Presence> known = parts.reports().presence(name);
    if (known.isEmpty()) {
      wake.at(now.plus(intervals.retry()));
      return Optional.empty();
    }
    Presence presence = known.get();
    boolean alive = presence.isAlive(now, intervals);
    // A member that is cut off is still given its work, which waits for it.
    String clusterId = presence.cluster().filter(any -> alive).orElse(member.status().clusterId());
    try {
      if (!clusterId.isEmpty()) {
        parts.claims().accept(member, clusterId, state.acceptedId);
        state.acceptedId = clusterId;
      }
    } catch (RefusedException e) {
      // Another cluster's agent must not take the work from the one that was joined.
      state.acceptedId =
          clusterId.equals(member.status().clusterId()) ? "" : member.status().clusterId();
      flush(name, state, Optional.empty(), wake);
      Optional.of(presence.silentFrom(intervals)).filter(now::isBefore).ifPresent(wake::at);
      throw e;
    }
    flush(name, state, Optional.of(presence.sheet()).filter(any -> alive), wake);
    return status(name, member.status(), presence, state, now, wake)
        .flatMap(next -> paced(member.status(), next, state, now, wake));
  }

  private Served served(MemberCluster member, Instant now) {
    String name = member.metadata().name();
    Served state = served.get(name);
    if (state == null || !state.uid.equals(member.metadata().uid())) {
      leave(name);
      OrderWriter writer =
          new OrderWriter(
              name,
              parts.objects().work(name),
              intervals,
              parts.hub().clock(),
              () -> parts.wake(name, "a placement has new work for it"));
      state =
          new Served(
              member.metadata().uid(),
              writer,
              now,
              new Pacer(intervals.status().multipliedBy(STATUS_INTERVALS)));
      served.put(name, state);
      parts.dispatcher().attach(name, writer);
    }
    return state;
  }

  private void flush(String name, Served state, Optional<ReportSheet> sheet, WakeTime wake) {
    state.writer.flush(
        MemberWork.Header.of(name, state.acceptedId, parts.hubId().get(), parts.settings()),
        sheet,
        wake);
  }

  /**
   * Each change of a member's readiness or properties has every placement decided again, so a
   * member gets only so many. That it is no longer Ready always goes at once.
   */
  private static Optional<MemberStatus> paced(
      MemberStatus stored, MemberStatus next, Served state, Instant now, WakeTime wake) {
    if (next.ready() && !(stored.ready() && next.properties().equals(stored.properties()))) {
      Instant due = state.pacer.due(/* urgent= */ false);
      if (now.isBefore(due)) {
        wake.at(due);
        return Optional.empty();
      }
      state.pacer.wrote(now, 0);
    }
    return Optional.of(next);
  }

  private Optional<MemberStatus> status(
      String name,
      MemberStatus before,
      Presence presence,
      Served state,
      Instant now,
      WakeTime wake) {
    MemberStatus stored =
        new MemberStatus(
            before.conditions(),
            before.kubernetesVersion(),
            state.acceptedId,
            before.properties(),
            before.orphans(),
            before.orphanTotal());
    Instant silentFrom = presence.silentFrom(intervals);
    if (now.isBefore(silentFrom)) {
      wake.at(silentFrom);
    }
    if (!presence.isAlive(now, intervals)) {
      // A Ready that is left from push mode says nothing of the agent.
      if (state.acceptedId.isEmpty() || !parts.objects().hasHeartbeat(name)) {
        return notReady(
            stored,
            "AwaitingAgent",
            "Its agent has not been heard yet; see that its Pod runs on the member");
      }
      // After a start, the next heartbeat may just not be due yet.
      return now.isBefore(silentFrom)
          ? Optional.empty()
          : notReady(
              stored,
              "Unreachable",
              "Its agent sends no heartbeat. If it runs, and has been cut off for longer than its token lasts, run lull join again");
    }
    if (state.writer.isTooLarge()) {
      return notReady(
          stored,
          "WorkTooLarge",
          "Its placements do not fit %s Secrets; it keeps what it has"
              .formatted(PullNames.MOST_PARTS));
    }
    if (!presence.damage().isEmpty()) {
      return notReady(
          stored,
          "BadReport",
          presence.damage()
              + ". The member's agent writes it again; if this lasts, see that agent's log and version");
    }
    Optional<MemberFacts> reported =
        presence.sheet().facts().filter(any -> !state.acceptedId.isEmpty());
    if (reported.isEmpty()) {
      Instant deadline = state.since.plus(Heartbeat.timeout(intervals));
      if (now.isBefore(deadline) && stored.ready()) {
        wake.at(deadline);
        return Optional.empty();
      }
      return notReady(stored, "AwaitingAgent", "Its agent has not reported yet");
    }
    MemberFacts facts = reported.get();
    if (!facts.trouble().isEmpty()) {
      return notReady(stored, "AgentFailed", facts.trouble());
    }
    return Optional.of(
        new MemberStatus(
            List.of(
                Condition.of("Ready", true, "Connected", StatusText.abbreviate(facts.limits())),
                facts.renewalFailure().isEmpty()
                    ? Condition.removed(TokenRenewer.CONDITION)
                    : Condition.of(
                        TokenRenewer.CONDITION, false, "RenewalFailed", facts.renewalFailure())),
            facts.kubernetesVersion().isEmpty()
                ? stored.kubernetesVersion()
                : facts.kubernetesVersion(),
            state.acceptedId,
            requireNonNullElse(facts.properties(), stored.properties()),
            facts.orphans(),
            facts.orphanTotal()));
  }

  private static Optional<MemberStatus> notReady(
      MemberStatus stored, String reason, String message) {
    return Optional.of(
        stored.with(Condition.of("Ready", false, reason, StatusText.abbreviate(message))));
  }

  /** Stops writing a member's work. */
  void leave(String name) {
    if (served.remove(name) != null) {
      parts.dispatcher().detach(name);
      parts.claims().release(name);
    }
  }
}
