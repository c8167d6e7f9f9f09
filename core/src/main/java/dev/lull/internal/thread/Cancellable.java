package dev.lull.internal.thread;

/** Something that can be called off, more than once and without blocking. */
@FunctionalInterface
public interface Cancellable {
  /** Has nothing to call off. */
  Cancellable NOTHING = () -> {};

  /** Calls it off. */
  void cancel();
}
