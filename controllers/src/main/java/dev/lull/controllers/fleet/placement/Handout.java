package dev.lull.controllers.fleet.placement;

import com.google.common.collect.ImmutableSortedMap;
import dev.lull.Cache;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.Member;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.controllers.fleet.overridestatus.PlacedContents;
import dev.lull.controllers.fleet.store.Store;
import dev.lull.controllers.fleet.sync.Dispatcher;
import dev.lull.controllers.fleet.sync.OtherPlacements;
import dev.lull.controllers.fleet.sync.WorkOrder;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Gives a placement's work to the members that this process serves. */
interface Handout {
  /** For the decider of a sharded agent, in which a {@link RecordFollower} does that. */
  Handout NONE =
      new Handout() {
        @Override
        public void publish(
            Key key, Store store, Map<String, Work> work, BooleanSupplier specIsCurrent) {}

        @Override
        public void register(Cache<RawObject> placements) {}

        @Override
        public void withdraw(Key key) {}

        @Override
        public void note(
            RawObject object,
            Placement placement,
            Content selected,
            Set<String> picks,
            Map<String, Member> members) {}

        @Override
        public void forget(Key key) {}
      };

  /**
   * Hands the members their work. The record that it follows from must have been stored.
   *
   * @param specIsCurrent whether the placement still is as it was read
   */
  void publish(Key key, Store store, Map<String, Work> work, BooleanSupplier specIsCurrent);

  /** The same, for the work of these states. */
  default void publish(
      Key key, Store store, List<MemberState> states, BooleanSupplier specIsCurrent) {
    publish(
        key,
        store,
        states.stream()
            .collect(
                ImmutableSortedMap.toImmutableSortedMap(
                    Comparator.naturalOrder(), MemberState::name, MemberState::work)),
        specIsCurrent);
  }

  /** Adds the placements of one kind to those that may want what another deletes. */
  void register(Cache<RawObject> placements);

  /** Stops all work for a placement, and leaves its objects as they are. */
  void withdraw(Key key);

  /** Notes what a placement selects, and for whom, so that no other deletes what it wants. */
  void note(
      RawObject object,
      Placement placement,
      Content selected,
      Set<String> picks,
      Map<String, Member> members);

  /** Notes that a placement wants nothing any more. */
  void forget(Key key);

  /** Hands it to this dispatcher. */
  static Handout to(Dispatcher dispatcher, Claims claims, PlacedContents contents) {
    return new Handout() {
      @Override
      public void publish(
          Key key, Store store, Map<String, Work> work, BooleanSupplier specIsCurrent) {
        BooleanSupplier recordIsCurrent = store.recordVersion();
        dispatcher.publish(
            key,
            new WorkOrder(
                work,
                () -> recordIsCurrent.getAsBoolean() && specIsCurrent.getAsBoolean(),
                OtherPlacements.of(
                    store::othersDependOn, (member, id) -> claims.on(member, id, key)),
                store.markKey()));
      }

      @Override
      public void register(Cache<RawObject> placements) {
        claims.register(placements);
      }

      @Override
      public void withdraw(Key key) {
        dispatcher.publish(key, WorkOrder.NONE);
      }

      @Override
      public void note(
          RawObject object,
          Placement placement,
          Content selected,
          Set<String> picks,
          Map<String, Member> members) {
        claims.note(object, placement.spec(), picks, members);
        contents.note(placement, selected, picks, members);
      }

      @Override
      public void forget(Key key) {
        claims.forget(key);
        contents.forget(key);
      }
    };
  }
}
