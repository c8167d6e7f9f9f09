package dev.lull.reliability.chaos;

import static dev.lull.reliability.oracle.World.MEMBERS;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/** Every choice that a seed makes. */
final class Dice {
  private final Random random;
  private int values;

  Dice(long seed) {
    // Random's first numbers hardly differ between neighbouring seeds.
    random = new Random(new SplittableRandom(seed).nextLong());
  }

  int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  boolean oneIn(int times) {
    return random.nextInt(times) == 0;
  }

  <T> T anyOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  <T> List<T> shuffled(List<T> items) {
    List<T> copy = new ArrayList<>(items);
    Collections.shuffle(copy, random);
    return copy;
  }

  String member() {
    return anyOf(MEMBERS);
  }

  /** A text that no earlier call gave. */
  String value() {
    return "v" + ++values;
  }
}
