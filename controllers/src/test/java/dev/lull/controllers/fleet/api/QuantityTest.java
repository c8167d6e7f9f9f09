package dev.lull.controllers.fleet.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuantityTest {
  @ParameterizedTest
  @CsvSource({
    "3, 3",
    "-0.5, -0.5",
    "+.5, 0.5",
    "2., 2",
    "7n, 7e-9",
    "7u, 7e-6",
    "500m, 0.5",
    "2k, 2000",
    "1.5M, 1500000",
    "1E, 1e18",
    "1Ki, 1024",
    "1.5Gi, 1610612736",
    "1Ei, 1152921504606846976",
    "2e3, 2000",
    "2E-3, 0.002"
  })
  void readsExactly(String text, BigDecimal value) {
    assertThat(Quantity.parse(text).orElseThrow()).isEqualByComparingTo(value);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ".", "Gi", "1K", "1ki", "1 Gi", "1GB", "1e", "1e999999999", "1\n"})
  void refusesTheRest(String text) {
    assertThat(Quantity.parse(text)).isEmpty();
  }
}
