package dev.lull.server;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Gives a converted object its lost fields back, except those that would change what was sent.
 *
 * <p>A lost field may belong with one that was edited, as a unit does with its amount. Only the
 * user's function knows, so it is asked: the restored object must convert back to the sent one. If
 * it does not, the fields to blame are found by bisection.
 */
final class Restoration {
  /** Each trial converts the whole object. */
  private static final int MAX_TRIALS = 1000;

  private static final Set<String> EVERYTHING = Set.of("");

  /** A value to put at a place; a missing one removes the field. */
  private record Change(JsonPointer path, JsonNode value) {
    void applyTo(ObjectNode object) {
      JsonNode parent = object.at(path.head());
      if (parent.isArray()) {
        parent.asArray().set(path.last().getMatchingIndex(), value.deepCopy());
      } else if (value.isMissingNode()) {
        parent.asObject().remove(path.last().getMatchingProperty());
      } else {
        parent.asObject().set(path.last().getMatchingProperty(), value.deepCopy());
      }
    }
  }

  /**
   * An object to try the changes on.
   *
   * @param expected what it converts back to without them
   * @param sent what it stands for in the other version
   */
  private record Probe(ObjectNode object, JsonNode expected, JsonNode sent) {}

  private final ConversionStep<?, ?> back;
  private final ObjectNode sent;
  private final List<Change> changes = new ArrayList<>();
  private final List<Probe> probes = new ArrayList<>();
  private BitSet dropped = new BitSet();

  /** The fields that convert back wrongly, with the changes that are not dropped. */
  private Set<String> wrong = Set.of();

  private int trials;

  private Restoration(ConversionStep<?, ?> back, ObjectNode sent) {
    this.back = back;
    this.sent = sent;
  }

  /**
   * The converted object, with what fits of a note.
   *
   * @param back converts to the version of {@code sent}
   */
  static ObjectNode of(
      LostFields.Note note, ObjectNode sent, ObjectNode converted, ConversionStep<?, ?> back) {
    return new Restoration(back, sent).restore(note, converted);
  }

  private ObjectNode restore(LostFields.Note note, ObjectNode converted) {
    ListKeys keys = back.from().listKeys();
    ObjectNode body = LostFields.body(converted);
    JsonNode restored = ThreeWayMerge.restore(note.original(), note.returned(), body, keys);
    for (JsonNode operation : JsonPatch.between(body, restored)) {
      JsonPointer path = JsonPointer.compile(operation.path("path").asString());
      changes.add(new Change(path, operation.path("value")));
    }
    if (changes.isEmpty()) {
      return converted;
    }
    ObjectNode whole = changed(converted, dropped);
    ObjectNode unedited = converted.deepCopy();
    boolean edited =
        undoEdits(JsonPointer.empty(), note.original(), note.returned(), unedited, keys);
    if (!edited && tryConvertBack(whole).equals(Optional.of(LostFields.body(sent)))) {
      return whole;
    }
    JsonNode meant = LostFields.body(sent);
    JsonNode plain = tryConvertBack(converted).orElse(meant);
    probes.add(new Probe(converted, plain, meant));
    if (edited) {
      // Rounding can hide a mix: 1 Mi rounds up to the 1 Gi that was sent. The old amount shows it.
      tryConvertBack(unedited)
          .map(
              old ->
                  new Probe(
                      unedited, old, ThreeWayMerge.merge(meant, plain, old, back.to().listKeys())))
          .ifPresent(probes::add);
    }
    wrong = wrongWithout(dropped);
    narrow(0, changes.size());
    return wrong.isEmpty() ? changed(converted, dropped) : converted;
  }

  /** Drops those of a range of the changes that do harm. */
  private void narrow(int from, int to) {
    if (wrong.isEmpty()) {
      return;
    }
    BitSet all = (BitSet) dropped.clone();
    all.set(from, to);
    Set<String> rest = wrongWithout(all);
    if (to - from > 1 && !rest.containsAll(wrong)) {
      narrow(from, (from + to) / 2);
      narrow((from + to) / 2, to);
    }
    if (!rest.equals(wrong) && (wrong.containsAll(rest) || wrong.equals(EVERYTHING))) {
      dropped = all;
      wrong = rest;
      // If several had to go together, the others of the range may come back.
      for (int i = from; to - from > 1 && i < to; i++) {
        dropped.clear(i);
        dropped.set(i, !wrongWithout(dropped).equals(rest));
      }
    }
  }

  private Set<String> wrongWithout(BitSet left) {
    if (++trials > MAX_TRIALS) {
      throw new HandlerFailure(
          "Too many edited fields belong with ones that this version lacks; use the version "
              + back.from().kind().version());
    }
    Set<String> paths = new HashSet<>();
    for (int i = 0; i < probes.size(); i++) {
      Probe probe = probes.get(i);
      Optional<JsonNode> actual = tryConvertBack(changed(probe.object(), left));
      if (actual.isEmpty()) {
        return EVERYTHING;
      }
      addWrong(Integer.toString(i), actual.get(), probe.expected(), probe.sent(), paths);
    }
    return paths;
  }

  /** A field may differ from the sent one as far as it does with nothing restored. */
  private static void addWrong(
      String path, JsonNode actual, JsonNode expected, JsonNode sent, Set<String> paths) {
    if (actual.equals(expected) || actual.equals(sent)) {
      return;
    }
    if (actual.isObject() && (expected.isObject() || sent.isObject())) {
      for (String name : ThreeWayMerge.names(actual, expected)) {
        addWrong(path + "/" + name, actual.path(name), expected.path(name), sent.path(name), paths);
      }
    } else if (actual.isArray() && expected.isArray() && actual.size() == expected.size()) {
      for (int i = 0; i < actual.size(); i++) {
        addWrong(path + "/" + i, actual.path(i), expected.path(i), sent.path(i), paths);
      }
    } else {
      paths.add(path);
    }
  }

  /** Resets each edited value that a round trip alters, and tells whether there was any. */
  private boolean undoEdits(
      JsonPointer path, JsonNode original, JsonNode returned, JsonNode now, ListKeys keys) {
    boolean any = false;
    if (now instanceof ObjectNode fields) {
      for (String name : returned.propertyNames()) {
        JsonNode was = returned.path(name);
        JsonNode value = fields.path(name);
        if (!was.isValueNode() || !value.isValueNode()) {
          any |=
              undoEdits(
                  path.appendProperty(name), original.path(name), was, value, keys.field(name));
        } else if (original.has(name) && !was.equals(original.path(name)) && !was.equals(value)) {
          fields.set(name, was);
          any = true;
        }
      }
    } else if (now.isArray()
        && returned.isArray()
        && original.isArray()
        && changes.stream().noneMatch(change -> change.path().equals(path))) {
      int[] originalOf = ItemMatcher.matchCopy(original, returned, keys);
      int[] returnedOf = ItemMatcher.matchStrictly(returned, now, keys);
      for (int i = 0; i < now.size(); i++) {
        int was = returnedOf[i];
        if (was >= 0) {
          JsonNode old = original.path(originalOf[was]);
          any |= undoEdits(path.appendIndex(i), old, returned.path(was), now.path(i), keys.item());
        }
      }
    }
    return any;
  }

  /** Empty on failure. Whoever may write the object may put anything in the annotation. */
  private Optional<JsonNode> tryConvertBack(ObjectNode object) {
    try {
      return Optional.of(LostFields.body(back.heldPart(back.apply(object), sent)));
    } catch (HandlerFailure e) {
      return Optional.empty();
    }
  }

  private ObjectNode changed(ObjectNode object, BitSet left) {
    ObjectNode copy = object.deepCopy();
    for (int i = left.nextClearBit(0); i < changes.size(); i = left.nextClearBit(i + 1)) {
      changes.get(i).applyTo(copy);
    }
    return copy;
  }
}
