package dev.lull.benchmarks.runtime;

import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Seeded choices, so that every run loads the same objects. */
final class Dice {
  static final List<String> WORDS =
      List.of(
          "cart", "search", "billing", "auth", "ledger", "media", "feed", "mail", "geo", "quota",
          "order", "stock", "price", "review", "fraud", "audit", "chat", "index", "route",
          "report");
  static final List<String> ROLES =
      List.of(
          "api", "worker", "gateway", "sync", "cron", "store", "proxy", "stream", "admin", "batch");

  private final SplittableRandom random;

  Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  /** Both ends included. */
  int between(int lowest, int highest) {
    return random.nextInt(lowest, highest + 1);
  }

  boolean oneIn(int times) {
    return random.nextInt(times) == 0;
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  String pick(String... choices) {
    return pick(List.of(choices));
  }

  /** An invented word, so that text is not made of a few that any compressor would learn. */
  String word() {
    return repeat(
        between(2, 4), "", unused -> letters("bcdfghklmnprstvz", 1) + letters("aeiou", 1));
  }

  /** As in a generated name. */
  String suffix(int length) {
    return letters("bcdfghjklmnpqrstvwxz2456789", length);
  }

  byte[] bytes(int count) {
    byte[] bytes = new byte[count];
    random.nextBytes(bytes);
    return bytes;
  }

  String digest() {
    return HexFormat.of().formatHex(bytes(32));
  }

  String uid() {
    return new UUID(random.nextLong(), random.nextLong()).toString();
  }

  String version() {
    return between(1, 9) + "." + between(0, 40) + "." + between(0, 9);
  }

  /** Between so many items, joined as in a JSON array or object. */
  String some(int fewest, int most, IntFunction<String> item) {
    return repeat(between(fewest, most), ",", item);
  }

  static String repeat(int times, String separator, IntFunction<String> item) {
    return IntStream.range(0, times).mapToObj(item).collect(Collectors.joining(separator));
  }

  private String letters(String alphabet, int length) {
    return repeat(length, "", unused -> "" + alphabet.charAt(random.nextInt(alphabet.length())));
  }
}
