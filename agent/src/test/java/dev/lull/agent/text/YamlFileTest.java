package dev.lull.agent.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.lull.agent.text.YamlFile.Scalars;
import java.io.ByteArrayInputStream;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class YamlFileTest {
  private static String read(String yaml) {
    return YamlFile.read("input", yaml, Scalars.TYPED).toString();
  }

  private static void assertRefused(String latin1, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                YamlFile.read(
                    "input", new ByteArrayInputStream(latin1.getBytes(ISO_8859_1)), Scalars.TYPED))
        .withMessageContainingAll("input", message)
        .withMessageNotContaining("hunter2");
  }

  @Test
  void scalarsMeanWhatTheyMeanToKubectl() {
    assertThat(read("[yes, 'yes', 0755, 1.5, 2026-01-02, 25%, ~]"))
        .isEqualTo("[[true,\"yes\",493,1.5,\"2026-01-02\",\"25%\",null]]");
  }

  @Test
  void aMappingsOwnKeysBeatMergedOnes() {
    assertThat(read("- &base {a: 1, b: 2}\n- {<<: *base, b: 3}"))
        .isEqualTo("[[{\"a\":1,\"b\":2},{\"b\":3,\"a\":1}]]");
  }

  @Test
  void anEmojiSurvivesWhereverTheBufferEnds() {
    for (int length = 1015; length < 1030; length++) {
      String text = "x".repeat(length) + "😀";
      assertThat(read("a: " + text)).contains(text);
    }
  }

  @Test
  void aFaultNamesItsLineAndQuotesNothing() {
    assertRefused("a: 1\n\ttoken: hunter2", "line 2");
    assertRefused("a: café", "not UTF-8");
    assertRefused("a: 1\nb: !!int hunter2", "line 2");
  }

  @Test
  void inputPastALimitIsRefused() {
    assertRefused("#".repeat((3 << 20) + 1), "larger than 3 MiB");
    assertRefused("[".repeat(5000), "100");
    assertRefused("&loop [*loop]", "100 levels");
    assertRefused(
        IntStream.range(0, 40)
            .mapToObj(i -> "- &a%s [*a%s, *a%s]\n".formatted(i + 1, i, i))
            .collect(Collectors.joining("", "- &a0 x\n", "")),
        "500000 values");
  }
}
