package dev.lull.agent.yaml;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.common.base.Throwables;
import java.io.ByteArrayInputStream;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class YamlReaderTest {
  private static String read(String yaml) {
    return YamlReader.TEXT.read("input", yaml).stream()
        .map(document -> document.root().toString().replace("\"", ""))
        .collect(Collectors.joining(" "));
  }

  private static String unescape(String text) {
    return text.replace("⏎", "\n").replace("␍", "\r").replace("→", "\t");
  }

  private static void assertRefused(String latin1, String message) {
    ByteArrayInputStream bytes = new ByteArrayInputStream(latin1.getBytes(ISO_8859_1));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> read(YamlReader.text("input", bytes)))
        .withMessageContainingAll("input", message)
        .satisfies(e -> assertThat(Throwables.getStackTraceAsString(e)).doesNotContain("hunter2"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
          [&base {a: 1, b: 2}, {<<: *base, b: 3}] ¦ [{a:1,b:2},{a:1,b:3}]
          [&base {a: 1, b: 2}, {b: 3, <<: *base}] ¦ [{a:1,b:2},{b:2,a:1}]
          {<<: [{a: 1}, {a: 2, b: 2}], '<<': c} ¦ {a:1,b:2,<<:c}
          {a: 1, a: 1} ¦ {a:1}
          ---⏎# Nothing⏎---⏎a: 1⏎...⏎--- # More⏎b: ~⏎--- ¦ {a:1} {b:null}
          a: 1⏎---⏎\uFEFFb: 2 ¦ {a:1} {b:2}
          {⏎→"a": "\\/\\ud83d\\ude00"⏎}⏎{"b": 1.10} ¦ {a:/😀} {b:1.10}
          {"a": 1}⏎---⏎{"b": 2} ¦ {a:1} {b:2}
          a: |␍⏎  one␍⏎  two ¦ {a:one\\ntwo\\n}
          a:→1→# Why⏎b: 'c'→⏎d: [1,→2] ¦ {a:1,b:c,d:[1,2]}
          😀:→"a→b"→# Why⏎c:→|⏎  d→e⏎  →f⏎g: h→i ¦ {😀:a\\tb,c:d\\te\\n\\tf\\n,g:h\\ti}
          [!!binary aGk=, !!str null, !other 1, !!int 2] ¦ [hi,null,1,2]
          """)
  void readsAsKubectlDoes(String yaml, String meaning) {
    assertThat(read(unescape(yaml))).isEqualTo(meaning);
  }

  @Test
  void anAliasIsACopy() {
    YamlReader.Document document = YamlReader.TEXT.read("input", "[&a {b: c}, *a]").get(0);
    assertThat(document.root().get(1))
        .isEqualTo(document.root().get(0))
        .isNotSameAs(document.root().get(0));
  }

  @Test
  void anEmojiSurvivesWhereverTheBufferEnds() {
    for (int length = 1000; length < 1200; length++) {
      String text = "x".repeat(length) + "😀";
      assertThat(read("a: " + text)).contains(text);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
          a: 1⏎→token: hunter2 ¦ line 2
          a:⏎→token: hunter2 ¦ a tab indents the line
          a: hunter2: b ¦ a colon is out of place
          a: café ¦ not UTF-8
          a: 1⏎---⏎b:⏎- c: *hunter2 ¦ line 4, document 2, field b[0].c: the alias has no anchor
          a: &hunter2 1⏎---⏎b: *hunter2 ¦ document 2, field b: the alias has no anchor
          &loop [*loop] ¦ the alias has no anchor
          a: @hunter2 ¦ field a: not valid YAML: text that starts with @
          a: "\\Uhunter2hunter2" ¦ field a: not valid YAML
          a: "hunter2 ¦ field a: not valid YAML
          a: !hunter2!b c ¦ field a: not valid YAML
          a: !!binary hunter2! ¦ field a: the value is no !!binary
          a: {token=hunter2: *b} ¦ field a.?:
          a: {b: hunter2, b: 2} ¦ field a.b: the key is given twice
          {"a": {"b": "hunter2", "b": 2}} ¦ document 1, field a.b: the key is given twice
          a: {{ .Values.hunter2 }} ¦ a template that was not rendered
          a: {<<: hunter2} ¦ only mappings can be merged
          """)
  void aFaultNamesItsPlaceAndQuotesNoValue(String yaml, String message) {
    assertRefused(unescape(yaml), message);
  }

  @Test
  void inputPastALimitIsRefused() {
    assertRefused("#".repeat((32 << 20) + 1), "larger than 32 MiB");
    assertRefused("[".repeat(5000), "200 levels");
    assertRefused("{\"a\":".repeat(300) + "1" + "}".repeat(300), "200 levels");
    assertRefused(aliases("x", "[*a%1$s]", 300), "200 levels");
    assertRefused(aliases("x", "[*a%1$s, *a%1$s]", 40), "2000000 values");
    assertRefused(aliases("x".repeat(1 << 16), "[*a%1$s, *a%1$s]", 10), "32 MiB");
  }

  private static String aliases(String first, String next, int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> "- &a" + (i + 1) + " " + next.formatted(i) + "\n")
        .collect(Collectors.joining("", "- &a0 " + first + "\n", ""));
  }
}
