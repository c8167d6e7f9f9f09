package dev.lull.controllers.fleet.simulation;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The events that change who decides the placement, and who serves a member. */
final class Serving {
  private static final List<Integer> LAG_MILLIS = List.of(20, 20, 300, 1_500, 4_000);

  /** A replica that stops hands over at once. One that is killed takes up to two Leases. */
  private static final List<Integer> GAP_SECONDS = List.of(0, 2, 15, 30);

  /** Longer than a gap, the wait before an old report is believed, and every lag. */
  private static final Duration AFTERMATH = Duration.ofMinutes(2);

  private Serving() {}

  /** Begins a history with shards, with members that pull, or with both. */
  static Event opening(Random random, int size) {
    int kind = random.nextInt(3);
    int first = random.nextInt(size);
    List<String> pulling =
        IntStream.range(0, size)
            .filter(it -> kind != 0 && (it == first || random.nextBoolean()))
            .mapToObj(it -> "m" + it)
            .toList();
    List<Integer> lags = IntStream.range(0, size).mapToObj(it -> any(random, LAG_MILLIS)).toList();
    return new Event(
        "%s, %s pull, lags of %s ms".formatted(kind == 1 ? "one leader" : "shards", pulling, lags),
        world -> {
          world.sharded = kind != 1;
          for (int index = 0; index < size; index++) {
            FleetMember member = world.members.get(index);
            member.lag = Duration.ofMillis(lags.get(index));
            world.serve(member, pulling.contains(member.name), Duration.ZERO);
          }
        });
  }

  static Event random(Random random, int size) {
    String name = "m" + random.nextInt(size);
    Duration gap = Duration.ofSeconds(any(random, GAP_SECONDS));
    boolean later = random.nextInt(3) == 0;
    return switch (random.nextInt(9)) {
      case 0, 1 -> change("hand the placement over", later, World::handOver);
      case 2, 3 ->
          change(
              "replace the server of %s in %s s".formatted(name, gap.toSeconds()),
              later,
              world -> world.replaceServer(world.member(name), gap));
      case 4, 5 ->
          change(
              "switch the mode of %s in %s s".formatted(name, gap.toSeconds()),
              later,
              world -> world.switchMode(world.member(name), gap));
      case 6 ->
          new Event(
              "cut off the next member that asks to delete", world -> world.cutsNextAsker = true);
      case 7 -> new Event("cut off " + name, world -> world.cutOff(world.member(name), true));
      default ->
          new Event(
              "delete config on the members that pull",
              world -> world.members.stream().filter(FleetMember::pulls).forEach(world::drift));
    };
  }

  /** In a fleet at rest nothing else would ever happen, so any write is this change's doing. */
  private static Event change(String description, boolean later, Consumer<World> change) {
    return new Event(
        (later ? "wait 60 s, and " : "") + description,
        world -> {
          if (later) {
            world.run(Duration.ofSeconds(60));
          }
          boolean atRest = world.isAtRest();
          change.accept(world);
          if (atRest) {
            world.rules.expectNoWrites(
                description,
                () -> {
                  world.reconcile();
                  world.run(AFTERMATH);
                });
          }
        });
  }

  private static int any(Random random, List<Integer> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
