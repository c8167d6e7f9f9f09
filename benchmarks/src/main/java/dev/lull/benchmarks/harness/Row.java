package dev.lull.benchmarks.harness;

import java.util.List;

/**
 * One measured quantity.
 *
 * @param title in which {@code %,d} stands for the size
 * @param size at full scale
 * @param goals none for a figure that is only reported
 */
public record Row(String title, int size, String unit, List<Goal> goals) {
  /** A row with these goals. */
  public Row(String title, int size, String unit, Goal... goals) {
    this(title, size, unit, List.of(goals));
  }
}
