package dev.lull.server;

import dev.lull.model.Json;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Tells which old item each item of a changed list comes from. JSON items have no identity, so it
 * goes by the evidence, strongest first: equal items, equal keys, equal names, similar values, the
 * same place. Items whose keys differ are never the same.
 */
final class ItemMatcher {
  /** Comparing every unmatched item with every other is quadratic. */
  private static final long MAX_COMPARISONS = 250_000;

  private record Candidate(int from, int to, int score) {}

  private final JsonNode from;
  private final JsonNode to;
  private final List<String> keys;
  private final boolean strict;
  private final int[] sourceOf;
  private final boolean[] taken;

  private ItemMatcher(JsonNode from, JsonNode to, List<String> keys, boolean strict) {
    this.keys = keys;
    this.strict = strict;
    this.from = from;
    this.to = to;
    this.sourceOf = new int[to.size()];
    this.taken = new boolean[from.size()];
    Arrays.fill(sourceOf, -1);
  }

  /** For each item of {@code to}, its index in {@code from}, or -1 if it is new. */
  static int[] match(JsonNode from, JsonNode to, ListKeys keys) {
    return new ItemMatcher(from, to, keys.keys(), false).pairAll();
  }

  /**
   * As {@link #match}, for a list that a client may have written anew. A name counts as a key if
   * none is known, and items that share no value are never the same.
   */
  static int[] matchStrictly(JsonNode from, JsonNode to, ListKeys keys) {
    return new ItemMatcher(from, to, keys.keys().isEmpty() ? List.of("name") : keys.keys(), true)
        .pairAll();
  }

  /** As {@link #match}, for a list and its lossy copy, which has the same order unless a Set's. */
  static int[] matchCopy(JsonNode original, JsonNode copy, ListKeys keys) {
    if (original.size() != copy.size()) {
      return match(original, copy, keys);
    }
    if (IntStream.range(0, copy.size()).allMatch(i -> agree(original.path(i), copy.path(i)))) {
      return IntStream.range(0, copy.size()).toArray();
    }
    int[] sourceOf = match(original, copy, keys);
    boolean[] used = new boolean[sourceOf.length];
    IntStream.of(sourceOf).filter(index -> index >= 0).forEach(index -> used[index] = true);
    int free = 0;
    for (int i = 0; i < sourceOf.length; i++) {
      if (sourceOf[i] < 0) {
        while (used[free]) {
          free++;
        }
        sourceOf[i] = free++;
      }
    }
    return sourceOf;
  }

  private int[] pairAll() {
    pairEqualEnds();
    pairBy(item -> item);
    pairBy(this::keyOf);
    pairBy(item -> item.path("name"));
    pairSimilar();
    pairInPlace();
    return sourceOf;
  }

  /** Missing if the item has none of the keys. */
  private JsonNode keyOf(JsonNode item) {
    ObjectNode key = Json.object();
    keys.stream().filter(item::has).forEach(name -> key.set(name, item.path(name)));
    return key.isEmpty() ? MissingNode.getInstance() : key;
  }

  /** A key that was absent may have been given its default, so it tells nothing. */
  private boolean mayBeSame(int source, int target) {
    JsonNode old = from.path(source);
    JsonNode now = to.path(target);
    for (String key : keys) {
      JsonNode was = old.path(key);
      boolean absent = strict ? was.isMissingNode() : isBlank(was);
      if (!absent && now.has(key) && !was.equals(now.path(key))) {
        return false;
      }
    }
    return !strict
        || old.equals(now)
        || shareValue(old, now)
        || (keyOf(old).isObject() && keyOf(old).equals(keyOf(now)));
  }

  private static boolean shareValue(JsonNode one, JsonNode other) {
    if (one.isObject()) {
      return one.propertyStream()
          .anyMatch(field -> shareValue(field.getValue(), other.path(field.getKey())));
    }
    if (one.isArray()) {
      return IntStream.range(0, one.size()).anyMatch(i -> shareValue(one.path(i), other.path(i)));
    }
    return !isBlank(one) && one.equals(other);
  }

  /** Settles by position the items that are equal to each other as well. */
  private void pairEqualEnds() {
    boolean sameSize = from.size() == to.size();
    int shorter = Math.min(from.size(), to.size());
    for (int i = 0; i < shorter; i++) {
      if (from.path(i).equals(to.path(i))) {
        pair(i, i);
      } else if (!sameSize) {
        break;
      }
    }
    for (int i = from.size() - 1, j = to.size() - 1;
        i >= 0 && j >= 0 && !taken[i] && sourceOf[j] < 0 && from.path(i).equals(to.path(j));
        i--, j--) {
      pair(i, j);
    }
  }

  private void pairBy(UnaryOperator<JsonNode> key) {
    Map<JsonNode, Deque<Integer>> waiting = new HashMap<>();
    for (int i : freeSources()) {
      waiting.computeIfAbsent(key.apply(from.path(i)), none -> new ArrayDeque<>()).add(i);
    }
    for (int j : freeTargets()) {
      JsonNode value = key.apply(to.path(j));
      Deque<Integer> same = waiting.get(value);
      if (same != null
          && !same.isEmpty()
          && !value.isMissingNode()
          && mayBeSame(same.element(), j)) {
        pair(same.remove(), j);
      }
    }
  }

  private void pairSimilar() {
    int[] sources = IntStream.of(freeSources()).filter(i -> from.path(i).isContainer()).toArray();
    int[] targets = IntStream.of(freeTargets()).filter(j -> to.path(j).isContainer()).toArray();
    if ((long) sources.length * targets.length > MAX_COMPARISONS) {
      if (Arrays.equals(sources, targets)) {
        IntStream.of(sources).filter(i -> mayBeSame(i, i)).forEach(i -> pair(i, i));
        return;
      }
      throw new HandlerFailure(
          "The webhook both changed and moved more than 500 items of a list, which have no names");
    }
    List<Candidate> candidates = new ArrayList<>();
    for (int i : sources) {
      for (int j : targets) {
        int score = similarity(from.path(i), to.path(j));
        if (score > 0 && mayBeSame(i, j) && !haveUnrelatedNames(from.path(i), to.path(j))) {
          candidates.add(new Candidate(i, j, score));
        }
      }
    }
    candidates.sort(
        Comparator.comparingInt((Candidate each) -> -each.score())
            .thenComparingInt(each -> Math.abs(each.from() - each.to())));
    for (Candidate best : candidates) {
      if (!taken[best.from()] && sourceOf[best.to()] < 0) {
        pair(best.from(), best.to());
      }
    }
  }

  /** A run of new items that stands where as many old ones stood is those, edited. */
  private void pairInPlace() {
    int start = 0;
    while (start < to.size()) {
      int first = start == 0 ? 0 : sourceOf[start - 1] + 1;
      int length = 0;
      while (start + length < to.size() && sourceOf[start + length] < 0) {
        length++;
      }
      int gap = 0;
      while (length > 0 && first + gap < from.size() && !taken[first + gap]) {
        gap++;
      }
      for (int k = 0; gap == length && k < length; k++) {
        JsonNode old = from.path(first + k);
        JsonNode now = to.path(start + k);
        if (mayBeSame(first + k, start + k)
            && (!haveUnrelatedNames(old, now) || similarity(old, now) > 0)) {
          pair(first + k, start + k);
        }
      }
      start += length + 1;
    }
  }

  /**
   * Positive if at least as many values are kept as changed. A zero may be a primitive that was
   * absent, so it says nothing.
   */
  private static int similarity(JsonNode one, JsonNode other) {
    if (one.isObject() && other.isObject()) {
      int score = 0;
      for (Map.Entry<String, JsonNode> field : one.properties()) {
        score += similarity(field.getValue(), other.path(field.getKey()));
      }
      return score;
    }
    if (one.isArray() && other.isArray()) {
      return IntStream.range(0, one.size()).map(i -> similarity(one.path(i), other.path(i))).sum();
    }
    if (isBlank(one) || isBlank(other)) {
      return 0;
    }
    if (one.equals(other)) {
      return 4;
    }
    return one.isString() && other.isString() && areAkin(one.asString(), other.asString()) ? 1 : -3;
  }

  private static boolean haveUnrelatedNames(JsonNode one, JsonNode other) {
    return similarity(one.path("name"), other.path("name")) < 0;
  }

  /** Whether they differ only in case, or by words at one end, as an image and its mirror's do. */
  private static boolean areAkin(String one, String other) {
    String shorter = one.length() <= other.length() ? one : other;
    String longer = one.length() <= other.length() ? other : one;
    int extra = longer.length() - shorter.length();
    return (longer.regionMatches(true, 0, shorter, 0, shorter.length())
            && (extra == 0 || !Character.isLetterOrDigit(longer.charAt(shorter.length()))))
        || (longer.endsWith(shorter) && !Character.isLetterOrDigit(longer.charAt(extra - 1)));
  }

  /** Whether no field that both have differs. */
  private static boolean agree(JsonNode one, JsonNode other) {
    if (one.isObject() && other.isObject()) {
      return one.propertyStream()
          .filter(field -> other.has(field.getKey()))
          .allMatch(field -> agree(field.getValue(), other.path(field.getKey())));
    }
    if (one.isArray() && other.isArray() && one.size() == other.size()) {
      return IntStream.range(0, one.size()).allMatch(i -> agree(one.path(i), other.path(i)));
    }
    return one.equals(other);
  }

  /** Whether a value is absent, or what a class makes of an absent one. */
  static boolean isBlank(JsonNode value) {
    if (value.isNumber()) {
      return value.doubleValue() == 0;
    }
    if (value.isBoolean()) {
      return !value.booleanValue();
    }
    return value.isString() ? value.asString().isEmpty() : value.isEmpty();
  }

  private int[] freeSources() {
    return IntStream.range(0, from.size()).filter(i -> !taken[i]).toArray();
  }

  private int[] freeTargets() {
    return IntStream.range(0, to.size()).filter(j -> sourceOf[j] < 0).toArray();
  }

  private void pair(int source, int target) {
    taken[source] = true;
    sourceOf[target] = source;
  }
}
