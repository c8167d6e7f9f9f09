package dev.lull.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BenchmarksTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "--only=pod",
        "--size=0",
        "--rounds=0",
        "--baseline=absent.jar",
        "--smoke --publish",
        "--only=pods --publish",
        "--size=0.5 --publish"
      })
  void refusesWhatItCannotRun(String arguments) {
    assertThat(Benchmarks.execute(arguments.split(" ", -1))).isEqualTo(2);
  }
}
