package dev.lull.controllers.fleet.kinds;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/** What it takes to change an immutable field: the object is deleted, and created again. */
public enum Replacement {
  PLAIN,
  /** The object is deleted without its dependents, and the new one adopts them. */
  KEEPING_DEPENDENTS,
  /** Something is lost that creating the object does not bring back. */
  DESTRUCTIVE;

  /**
   * The replacement that would get past a refused update. There is none if the member has any other
   * objection, since it would then refuse the new object too.
   *
   * @param refused the field of each objection
   */
  public static Optional<Replacement> after(
      List<String> refused, ObjectNode wanted, ObjectNode live) {
    KindRules rules = Kinds.rules(wanted);
    // A second objection to an immutable field, or to one inside it, is to its new value.
    boolean onlyImmutable =
        !refused.isEmpty()
            && Set.copyOf(refused).size() == refused.size()
            && refused.stream()
                .noneMatch(outer -> refused.stream().anyMatch(it -> it.startsWith(outer + ".")))
            && immutableFields(wanted, live).keySet().containsAll(refused);
    return onlyImmutable ? Optional.of(rules.replacement.apply(wanted, live)) : Optional.empty();
  }

  /** The fields for which the member is likely to refuse an update, named as it would name them. */
  public static List<String> foreseenRefusals(ObjectNode wanted, ObjectNode live) {
    return immutableFields(wanted, live).entrySet().stream()
        .filter(
            field -> field.getValue().pointers().stream().anyMatch(at -> differs(wanted, live, at)))
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }

  /** The immutable fields that an update would leave as they are, with no refusal. */
  public static List<String> silentRefusals(
      ObjectNode wanted, ObjectNode live, Set<String> ignored) {
    return NetworkKinds.staysHeadless(wanted, live) && !ignored.contains("/spec/clusterIP")
        ? List.of("spec.clusterIPs[0]")
        : List.of();
  }

  private static Map<String, KindRules.Immutable> immutableFields(
      ObjectNode wanted, ObjectNode live) {
    return Maps.filterValues(
        Kinds.rules(wanted).immutable, field -> field.applies().test(wanted, live));
  }

  private static boolean differs(ObjectNode wanted, ObjectNode live, String pointer) {
    return !wanted.at(pointer).isMissingNode()
        && !new Comparer(wanted, List.of()).compareAt(pointer, live).none();
  }
}
