package dev.lull.internal.runtime;

import dev.lull.internal.leader.Slots;
import dev.lull.model.Key;
import java.util.BitSet;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * The keys of one cluster that this replica may work on. Without sharding, that is all.
 *
 * @param onlySlot if present, the cluster is not divided, and goes whole to this slot's holder
 */
record Share(Slots slots, OptionalInt onlySlot) {
  /** One attempt's right to write. It ends for good if the slot is lost meanwhile. */
  record Grant(Slots slots, int slot, long number) {
    boolean holds() {
      return slots.grant(slot) == number;
    }

    void end() {
      slots.leave(slot);
    }
  }

  /** 0 if the key is another replica's. */
  long grantOf(Key key) {
    return slots.grant(slotOf(key));
  }

  /** Empty if work on the key may not start. Otherwise the grant must be ended. */
  Optional<Grant> enter(Key key, long caughtUpWith) {
    int slot = slotOf(key);
    long number = slots.enter(slot, caughtUpWith);
    return number == 0 ? Optional.empty() : Optional.of(new Grant(slots, slot, number));
  }

  /** Whether a write that belongs to no key is this replica's to make. */
  boolean leads() {
    return slots.grant(onlySlot.orElse(Slots.LEADER)) != 0;
  }

  /** Whether any key of the cluster falls into one of these slots. */
  boolean overlaps(BitSet some) {
    return onlySlot.isEmpty() || some.get(onlySlot.getAsInt());
  }

  /** The share of a cluster that is connected from this one. Every replica must find the same. */
  Share ofConnected(String name) {
    return onlySlot.isPresent() ? this : new Share(slots, OptionalInt.of(Slots.of(Key.of(name))));
  }

  /** Whether the calling code runs on one shard only, which need not be the one that leads here. */
  boolean isCalledForAnotherSlot() {
    return Attempt.current()
        .map(Attempt::grant)
        .filter(
            grant -> grant.slots().equals(slots) && !onlySlot.equals(OptionalInt.of(grant.slot())))
        .isPresent();
  }

  private int slotOf(Key key) {
    return onlySlot.orElseGet(() -> Slots.of(key));
  }
}
