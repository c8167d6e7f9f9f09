package dev.lull.controllers.fleet.remote;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.model.Key;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * All that the hub tells one pulling member. Its items are a stored format.
 *
 * @param answers to the questions about each placement's present order
 */
public record MemberWork(Header header, Map<Key, Order> orders, Map<Key, List<Answer>> answers) {
  private static final String HEADER = "Header";
  private static final String ANSWERS = "Answers";

  /** Copies the maps. */
  public MemberWork {
    orders = ImmutableMap.copyOf(orders);
    answers = ImmutableMap.copyOf(answers);
  }

  /**
   * Whom the work is for, and those of the hub's settings that bear on a member.
   *
   * @param clusterId the one cluster that may do the work; empty until the hub has accepted one
   */
  public record Header(
      String member,
      String clusterId,
      String hubId,
      String hubNamespace,
      List<String> deniedKinds,
      List<String> allowedKinds,
      List<String> deniedNamespaces,
      FleetSettings.Intervals intervals) {
    /** Refuses missing parts, and sorts the lists. */
    public Header {
      Stream.of(member, clusterId, hubId, hubNamespace, intervals).forEach(Objects::requireNonNull);
      deniedKinds = ImmutableList.sortedCopyOf(deniedKinds);
      allowedKinds = ImmutableList.sortedCopyOf(allowedKinds);
      deniedNamespaces = ImmutableList.sortedCopyOf(deniedNamespaces);
    }

    /** For a hub with these settings. */
    public static Header of(String member, String clusterId, String hubId, FleetSettings hub) {
      return new Header(
          member,
          clusterId,
          hubId,
          hub.namespace(),
          List.copyOf(hub.deniedKinds()),
          List.copyOf(hub.allowedKinds()),
          List.copyOf(hub.deniedNamespaces()),
          hub.intervals());
    }

    /** The settings under which the member works. Nothing is placed in its agent's namespace. */
    public FleetSettings settings(String agentNamespace) {
      return new FleetSettings(
          hubNamespace,
          hubId,
          Set.copyOf(deniedKinds),
          Set.copyOf(allowedKinds),
          Sets.union(Set.copyOf(deniedNamespaces), Set.of(agentNamespace)),
          Set.of(),
          List.of(),
          FleetSettings.Limits.DEFAULT,
          intervals);
    }
  }

  private record Answers(List<Answer> answers) {}

  /** In an order that depends on the content alone. */
  List<Item> items() {
    Set<Item> items = new TreeSet<>(Comparator.comparing(Item::digest));
    items.add(Notes.of(HEADER, Key.of(header.member()), header));
    for (Order order : orders.values()) {
      items.add(order.item());
      items.addAll(order.work().wanted().objects());
    }
    answers.forEach(
        (placement, list) -> items.add(Notes.of(ANSWERS, placement, new Answers(list))));
    return List.copyOf(items);
  }

  /**
   * Reads what {@link #items} gave, and throws if it is something else.
   *
   * @param known orders that need not be read again, if they are still there
   */
  static MemberWork parse(List<Item> items, Map<Key, Order> known) {
    Map<String, Item> byDigest = Maps.uniqueIndex(items, Item::digest);
    Header header = null;
    Map<Key, Order> orders = new HashMap<>();
    Map<Key, List<Answer>> answers = new HashMap<>();
    for (Item item : items) {
      if (Order.isOrder(item)) {
        Order same = known.get(Notes.about(item));
        orders.put(
            Notes.about(item),
            same != null && same.item().equals(item) ? same : Order.parse(item, byDigest));
      } else if (Notes.is(ANSWERS, item)) {
        answers.put(Notes.about(item), List.copyOf(Notes.spec(item, Answers.class).answers()));
      } else if (Notes.is(HEADER, item)) {
        header = Notes.spec(item, Header.class);
      }
    }
    return new MemberWork(requireNonNull(header), orders, answers);
  }

  @Override
  public String toString() {
    return "The work of " + header.member();
  }
}
