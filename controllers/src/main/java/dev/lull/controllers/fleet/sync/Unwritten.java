package dev.lull.controllers.fleet.sync;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.kinds.Kinds;
import dev.lull.model.Kind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/**
 * The wanted objects that one pass could not write, and the deletes that must wait for them. An
 * object with its old content may need what is to be pruned, and a missing one may be meant to
 * replace it. It does no I/O.
 */
final class Unwritten {
  /** How servers and webhooks say that a quota, a port or a host name is taken. */
  private static final Pattern NO_ROOM = Pattern.compile("exceeded quota|\\balready\\b");

  private static final Set<String> KEPT_OFF = Set.of(ObjectState.DENIED, ObjectState.OUT_OF_SCOPE);

  private final List<Entry> entries = new ArrayList<>();

  private record Entry(ObjectId id, boolean outdated, String reason, boolean needsRoom) {}

  private record Cause(Kind kind, boolean needsRoom) {}

  /**
   * Notes a wanted object.
   *
   * @param state empty if its write lost a race
   * @param mayBeThere false if the member certainly has no earlier version of it from this
   *     placement
   */
  void note(ObjectId id, Optional<ObjectState> state, BooleanSupplier mayBeThere) {
    if (state.filter(ObjectState::hasContent).isPresent()) {
      return;
    }
    boolean outdated = mayBeThere.getAsBoolean();
    // Another's object may stay so for good, or await a hand-over that would wait for this in turn.
    if (outdated || state.filter(ObjectState::isAnothers).isEmpty()) {
      boolean needsRoom = state.filter(it -> NO_ROOM.matcher(it.message()).find()).isPresent();
      entries.add(new Entry(id, outdated, state.map(ObjectState::reason).orElse(""), needsRoom));
    }
  }

  /** What holds back the deletes of these objects. */
  Holds against(Collection<ObjectId> unwanted) {
    SetMultimap<String, String> namesByKind = HashMultimap.create();
    unwanted.forEach(id -> namesByKind.put(id.kind(), id.name()));
    Map<Cause, ObjectId> causes = new LinkedHashMap<>();
    for (Entry entry : entries) {
      ObjectId id = entry.id();
      // What the configuration keeps off a member never arrives, so it must not end all pruning.
      boolean keptOff = KEPT_OFF.contains(entry.reason());
      if (entry.outdated() || !keptOff || namesByKind.containsEntry(id.kind(), id.name())) {
        causes.putIfAbsent(new Cause(id.type(), entry.needsRoom()), id);
      }
    }
    return new Holds(causes);
  }

  /** The unwritten objects that deletes wait for. */
  static final class Holds {
    private final Map<Cause, ObjectId> causes;

    private Holds(Map<Cause, ObjectId> causes) {
      this.causes = causes;
    }

    /** The object that must be written before this one is deleted. What is in its way may go. */
    Optional<ObjectId> on(ObjectId unwanted) {
      return causes.keySet().stream()
          .filter(cause -> !mayBeInTheWay(unwanted, cause))
          .findFirst()
          .map(causes::get);
    }

    private boolean mayBeInTheWay(ObjectId unwanted, Cause cause) {
      if (refusesOthers(unwanted.type())) {
        // A policy whose successor is refused stays, or nothing would guard the member.
        return cause.needsRoom() || !refusesOthers(cause.kind());
      }
      // Objects of two kinds that both need room must not keep each other out.
      return cause.needsRoom()
          && causes.keySet().stream()
              .anyMatch(any -> any.needsRoom() && any.kind().name().equals(unwanted.kind()));
    }

    private static boolean refusesOthers(Kind kind) {
      return kind.group().equals("admissionregistration.k8s.io")
          || Set.of("ResourceQuota", "LimitRange").contains(Kinds.builtInName(kind));
    }
  }
}
