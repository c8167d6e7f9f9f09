package dev.lull.backend.fabric8;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpImplementationTest {
  @ParameterizedTest
  @CsvSource({
    "nothing, OKHTTP",
    ".*vertx.*, OKHTTP",
    ".*okhttp.*, VERTX",
    ".*(okhttp|netty).*, PLAIN_OKHTTP",
    ".*(okhttp|vertx).*, PLAIN_OKHTTP"
  })
  void takesTheFirstThatCanRun(String absent, HttpImplementation expected) {
    assertThat(
            HttpImplementation.firstWith(
                name -> HttpImplementation.isPresent(name) && !name.matches(absent)))
        .isEqualTo(expected);
  }

  @Test
  void anAbsentClassIsNotPresent() {
    assertThat(HttpImplementation.isPresent("io.netty.channel.Absent")).isFalse();
  }
}
