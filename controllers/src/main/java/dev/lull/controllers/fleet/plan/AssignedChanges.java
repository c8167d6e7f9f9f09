package dev.lull.controllers.fleet.plan;

import com.google.common.collect.Lists;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.kinds.Differences;
import dev.lull.controllers.fleet.kinds.HelmHook;
import dev.lull.controllers.fleet.kinds.Kinds;
import dev.lull.controllers.fleet.model.Footprint;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.MemberScope;
import dev.lull.controllers.fleet.model.Rendering;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.controllers.fleet.sync.PlannedChange;
import dev.lull.controllers.fleet.sync.PlannedChange.Action;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Foresees changes on a member that cannot be read, by taking it to hold what it is assigned. */
final class AssignedChanges {
  private AssignedChanges() {}

  static List<PlannedChange> between(Rendering assigned, Work next) {
    if (next.onlyReportsDiff()) {
      return List.of();
    }
    List<PlannedChange> changes = new ArrayList<>();
    for (Item wanted : next.wanted().objects()) {
      write(wanted, assigned.find(wanted.id()), next).ifPresent(changes::add);
    }
    for (Item held : Lists.reverse(assigned.objects())) {
      if (!next.wanted().has(held.id())) {
        changes.add(removal(held, next));
      }
    }
    return changes;
  }

  /**
   * What becomes of changes on a member that joined with these namespaces; with none, it has all.
   */
  static List<PlannedChange> within(Set<String> namespaces, List<PlannedChange> changes) {
    List<PlannedChange> left = new ArrayList<>();
    for (PlannedChange change : changes) {
      ObjectId id = change.object();
      MemberScope scope = MemberScope.serving(namespaces, id.group());
      Optional<String> refusal = scope.refusal(id);
      if (refusal.isEmpty()) {
        left.add(change);
      } else if (!scope.provides(id)
          && change.action() != Action.Delete
          && change.action() != Action.Release) {
        left.add(new PlannedChange(Action.Refuse, id, refusal.get(), List.of()));
      }
    }
    return left;
  }

  private static Optional<PlannedChange> write(Item wanted, Optional<Item> held, Work next) {
    ObjectId id = wanted.id();
    String failure = next.wanted().failures().get(id);
    if (failure != null) {
      return Optional.of(new PlannedChange(Action.Refuse, id, failure, List.of()));
    }
    if (held.isEmpty()) {
      return Optional.of(new PlannedChange(Action.Create, id, "", List.of()));
    }
    return held.filter(old -> !old.equals(wanted))
        .map(
            old ->
                Differences.ofEdit(
                    wanted.tree(), old.tree(), next.applyStrategy().ignoredPaths(id.type())))
        .map(differences -> new PlannedChange(Action.Update, id, "", differences));
  }

  private static PlannedChange removal(Item held, Work next) {
    ObjectId id = held.id();
    boolean cascade = next.deleteStrategy().cascade();
    boolean goesIfEmpty = !cascade && next.bundleOnly() && Footprint.isContainer(id);
    boolean stays =
        next.released().contains(id)
            || HelmHook.isKept(held.tree())
            || (Kinds.holdsData(id.type()) && !cascade && !goesIfEmpty);
    if (stays) {
      return PlannedChange.of(Action.Release, id);
    }
    String unlessOwner = !cascade && Kinds.mayOwnData(id.type()) ? "unless it owns data" : "";
    return new PlannedChange(
        Action.Delete, id, goesIfEmpty ? "if it is empty" : unlessOwner, List.of());
  }
}
