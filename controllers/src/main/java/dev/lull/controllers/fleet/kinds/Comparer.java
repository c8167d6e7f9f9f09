package dev.lull.controllers.fleet.kinds;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import dev.lull.controllers.fleet.api.ApplyStrategy;
import dev.lull.controllers.fleet.api.Difference;
import dev.lull.controllers.fleet.api.Quantity;
import dev.lull.controllers.fleet.api.StatusText;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Walks a wanted and a live object side by side, to gather their {@link Differences}. */
final class Comparer {
  private static final int MAX_LISTED = 10;
  private static final int MAX_TEXT_LENGTH = 200;
  private static final JsonNode MISSING = MissingNode.getInstance();

  private final ObjectNode wantedObject;
  private final Set<String> ignoredPaths;
  private final boolean secret;
  private final List<Difference> first = new ArrayList<>();
  private boolean listsAll;
  private int total;
  private boolean reordered;

  Comparer(ObjectNode wantedObject, Collection<String> ignoredPaths) {
    this.wantedObject = wantedObject;
    this.ignoredPaths = Set.copyOf(ignoredPaths);
    this.secret = Kinds.builtInName(wantedObject).equals("Secret");
  }

  Differences compare(ObjectNode live, ApplyStrategy.Comparison comparison) {
    JsonNode extras =
        comparison == ApplyStrategy.Comparison.FullComparison ? Cleaning.clean(live) : MISSING;
    compare(new Place("", "", "", Schema.of(wantedObject)), wantedObject, live, extras);
    return new Differences(List.copyOf(first), total);
  }

  /** Lists every difference in the wanted fields, and in those of {@code removable}. */
  List<Difference> listAll(ObjectNode live, JsonNode removable) {
    listsAll = true;
    compare(new Place("", "", "", Schema.of(wantedObject)), wantedObject, live, removable);
    return List.copyOf(first);
  }

  /** Compares only what the wanted object has at a pointer. */
  Differences compareAt(String pointer, ObjectNode live) {
    Place place = new Place("", "", "", Schema.of(wantedObject));
    for (JsonPointer rest = JsonPointer.compile(pointer); !rest.matches(); rest = rest.tail()) {
      place = place.child(rest.getMatchingProperty());
    }
    compare(place, wantedObject.at(pointer), live.at(pointer), MISSING);
    return new Differences(List.copyOf(first), total);
  }

  /** Whether the items of a list whose order has a meaning are in another order. */
  boolean isReordered(ObjectNode live) {
    compare(new Place("", "", "", Schema.of(wantedObject)), wantedObject, live, MISSING);
    return reordered;
  }

  /**
   * Compares the values at one place.
   *
   * @param extras the part of {@code live} that is a difference even where {@code wanted} is silent
   */
  private void compare(Place place, JsonNode wanted, JsonNode live, JsonNode extras) {
    if (ignoredPaths.contains(place.path())) {
      return;
    }
    if (alike(wanted, live, JsonNode::isObject)) {
      Set<String> fields = new TreeSet<>(wanted.propertyNames());
      fields.addAll(extras.propertyNames());
      for (String field : fields) {
        compare(place.child(field), wanted.path(field), live.path(field), extras.path(field));
      }
    } else if (alike(wanted, live, JsonNode::isArray)) {
      compareLists(place, wanted, live, extras);
    } else if (!same(place, wanted, live, listsAll && !extras.isMissingNode())) {
      report(place, wanted, live);
    }
  }

  /** Whether both are of a sort, or one is and has contents to report one by one. */
  private static boolean alike(JsonNode one, JsonNode other, Predicate<JsonNode> sort) {
    if (one.isMissingNode() || other.isMissingNode()) {
      JsonNode present = one.isMissingNode() ? other : one;
      return sort.test(present) && !present.isEmpty();
    }
    return sort.test(one) && sort.test(other);
  }

  private void compareLists(Place place, JsonNode wanted, JsonNode live, JsonNode extras) {
    List<String> key = place.schema().mergeKey(place.field(), wanted.isEmpty() ? live : wanted);
    if (key.isEmpty()) {
      // The hub sets such a list as a whole, so one more item differs in a partial comparison too.
      for (int index = 0; index < Math.max(wanted.size(), live.size()); index++) {
        compareItems(place.item(index), wanted.path(index), live.path(index), extras.path(index));
      }
      return;
    }
    Map<List<String>, Integer> inLive = Schema.byKey(live, key);
    Map<List<String>, Integer> inExtras = Schema.byKey(extras, key);
    if (Schema.isOrdered(place.field())) {
      compareOrder(place, Schema.byKey(wanted, key).keySet(), inLive.keySet());
    }
    for (int index = 0; index < wanted.size(); index++) {
      List<String> identity = Schema.identity(wanted.path(index), key);
      compareItems(
          place.item(index),
          wanted.path(index),
          live.path(inLive.getOrDefault(identity, -1)),
          extras.path(requireNonNullElse(inExtras.remove(identity), -1)));
    }
    for (int index : inExtras.values()) {
      if (!extras.path(index).isMissingNode()) {
        report(place.item(index), MISSING, extras.path(index));
      }
    }
  }

  private void compareOrder(Place place, Set<List<String>> wanted, Set<List<String>> live) {
    JsonNode wantedOrder = names(Sets.intersection(wanted, live));
    JsonNode liveOrder = names(Sets.intersection(live, wanted));
    if (!wantedOrder.equals(liveOrder)) {
      reordered = true;
      report(place, wantedOrder, liveOrder);
    }
  }

  private static JsonNode names(Set<List<String>> identities) {
    return StringNode.valueOf(
        identities.stream().map(it -> it.get(0)).collect(Collectors.joining(", ")));
  }

  private void compareItems(Place place, JsonNode wanted, JsonNode live, JsonNode extras) {
    if (!wanted.isMissingNode() && !live.isMissingNode()) {
      compare(place, wanted, live, extras);
    } else if (!ignoredPaths.contains(place.path())) {
      report(place, wanted, live);
    }
  }

  /**
   * Whether two values come to the same on a member.
   *
   * @param chosen whether the live value came from the hub, and was not filled in by the member
   */
  private static boolean same(Place place, JsonNode wanted, JsonNode live, boolean chosen) {
    Schema schema = place.schema();
    if (wanted.isMissingNode() || wanted.isNull()) {
      return live.isMissingNode()
          || schema.isDefault(place.field(), live)
          || (!chosen && schema.isFilledIn(place.field()));
    }
    if (live.isMissingNode() || live.isNull()) {
      return schema.isDropped(place.field(), wanted);
    }
    if (wanted.isNumber() && live.isNumber()) {
      return wanted.decimalValue().compareTo(live.decimalValue()) == 0;
    }
    return wanted.equals(live)
        || (schema.isQuantity(place.parentField(), place.field()) && sameQuantity(wanted, live));
  }

  private static boolean sameQuantity(JsonNode wanted, JsonNode live) {
    return Quantity.parse(wanted.asString(""))
        .flatMap(one -> Quantity.parse(live.asString("")).map(other -> one.compareTo(other) == 0))
        .orElse(false);
  }

  private void report(Place place, JsonNode wanted, JsonNode live) {
    if (total++ < MAX_LISTED || listsAll) {
      first.add(new Difference(shorten(place.path()), show(wanted, live), show(live, wanted)));
    }
  }

  /** Where either value is long, the part that differs from the other. */
  private @Nullable String show(JsonNode value, JsonNode other) {
    if (secret || value.isMissingNode()) {
      return null;
    }
    String text = text(value);
    String otherText = text(other);
    return Math.max(text.length(), otherText.length()) <= MAX_TEXT_LENGTH
        ? text
        : StatusText.excerpt(text, otherText, MAX_TEXT_LENGTH);
  }

  private static String text(JsonNode value) {
    return value.isString() ? value.asString() : value.toString();
  }

  private static String shorten(String text) {
    return StatusText.shorten(text, MAX_TEXT_LENGTH);
  }

  private record Place(String path, String parentField, String field, Schema schema) {
    Place child(String name) {
      String step = name.replace("~", "~0").replace("/", "~1");
      return new Place(path + "/" + step, field, name, schema.within(field));
    }

    Place item(int index) {
      return new Place(path + "/" + index, "", "", schema);
    }
  }
}
