package dev.lull.benchmarks.harness;

import java.util.List;
import java.util.OptionalDouble;

/**
 * One measured quantity.
 *
 * @param title in which {@code %,d} stands for the size
 * @param size at full scale
 * @param goals none for a figure that is only reported
 * @param ofBaseline the most that it may be as a multiple of the baseline's figure, if that is set
 */
public record Row(
    String title, int size, String unit, List<Goal> goals, OptionalDouble ofBaseline) {
  /** A row with these goals. */
  public Row(String title, int size, String unit, Goal... goals) {
    this(title, size, unit, List.of(goals), OptionalDouble.empty());
  }

  /** A copy whose figure may be at most this multiple of the baseline's, on either backend. */
  public Row atMostOfBaseline(double multiple) {
    return new Row(title, size, unit, goals, OptionalDouble.of(multiple));
  }
}
