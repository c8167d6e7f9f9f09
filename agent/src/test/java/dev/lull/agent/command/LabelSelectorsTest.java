package dev.lull.agent.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LabelSelectorsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          env=prod | true
          env == prod, a.io/tier=1 | true
          env=prod,a.io/tier=2 | false
          env!=prod | false
          region!=eu | true
          env in (test, prod),a.io/tier | true
          env notin (test,prod) | false
          gpu | false
          !gpu | true
          """)
  void aSelectorMeansWhatItMeansToKubectl(String selector, boolean matches) {
    assertThat(LabelSelectors.parse(selector).matches(Map.of("env", "prod", "a.io/tier", "1")))
        .isEqualTo(matches);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "env=prod,", "env: prod", "=prod", "env in ()", "env>1"})
  void anythingElseIsRefused(String selector) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> LabelSelectors.parse(selector))
        .withMessageContaining("is no label selector");
  }
}
