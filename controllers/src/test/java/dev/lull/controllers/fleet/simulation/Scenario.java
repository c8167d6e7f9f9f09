package dev.lull.controllers.fleet.simulation;

import com.google.common.base.Joiner;
import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** A history of events on a fleet of some size, made from a seed. */
record Scenario(long seed, int size, List<Event> events) {
  private static final int SHORTEST = 10;
  private static final int LONGEST = 40;

  static Scenario of(long seed) {
    // Neighbouring seeds give Random alike first values.
    Random random = new Random(Hashing.murmur3_128().hashLong(seed).asLong());
    int size = 2 + random.nextInt(5);
    List<Event> events = Lists.newArrayList(Event.run(10));
    int length = SHORTEST + Math.floorMod(seed, LONGEST - SHORTEST + 1);
    if (isSpread(seed)) {
      events.add(0, Serving.opening(random, size));
    }
    while (events.size() <= length) {
      if (isSpread(seed) && random.nextInt(6) == 0) {
        events.add(Serving.random(random, size));
        continue;
      }
      Event event =
          isSteered(seed) && random.nextInt(3) == 0
              ? Steering.random(random, size)
              : Event.random(random, size, events.size());
      // The steering rules keep no account of what a lost or older record had known.
      if (!isSteered(seed) || !event.description().matches("lose .*|restore")) {
        events.add(event);
      }
    }
    return new Scenario(seed, size, events);
  }

  /** Every other history has stages, undos and moves too. */
  private static boolean isSteered(long seed) {
    return seed % 2 == 1;
  }

  /** One history in four, steered or not, has shards or members that pull. */
  private static boolean isSpread(long seed) {
    return seed % 8 >= 6;
  }

  /** Plays it, ends the faults, and returns the first rule that was broken. */
  Optional<String> breach(Sabotage sabotage) {
    World world = new World(size, sabotage);
    try {
      world.reconcile();
      for (Event event : Iterables.concat(events, List.of(healing()), Event.settling())) {
        event.effect().accept(world);
        world.reconcile();
      }
      world.rules.checkConverged();
      world.steering.checkConverged();
      return Optional.empty();
    } catch (AssertionError | RuntimeException e) {
      return Optional.of(
          e instanceof AssertionError ? e.getMessage() : Throwables.getStackTraceAsString(e));
    }
  }

  /** Ends every fault in one step. */
  private Event healing() {
    Iterable<Event> steps =
        Iterables.concat(
            isSteered(seed) ? Steering.healing(size) : List.<Event>of(), Event.healing(size));
    return new Event("heal", world -> steps.forEach(step -> step.effect().accept(world)));
  }

  /** The same failure, without every event that it does not need. */
  Scenario shrunk(Sabotage sabotage) {
    Scenario small = this;
    for (int index = events.size() - 1; index >= 0; index--) {
      List<Event> fewer = new ArrayList<>(small.events);
      fewer.remove(index);
      Scenario smaller = new Scenario(seed, size, fewer);
      if (smaller.breach(sabotage).isPresent()) {
        small = smaller;
      }
    }
    return small.events.size() < events.size() ? small.shrunk(sabotage) : this;
  }

  /** The seed, the shrunk history and the rule that it breaks. */
  String explain(Sabotage sabotage) {
    Scenario small = shrunk(sabotage);
    return "Seed %s, %s members: %s\n  %s"
        .formatted(
            seed, size, small.breach(sabotage).orElseThrow(), Joiner.on("\n  ").join(small.events));
  }
}
