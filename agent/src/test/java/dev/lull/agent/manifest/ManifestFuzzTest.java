package dev.lull.agent.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.primitives.Bytes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Damaged bundles. Each is refused with a message that names the input, or gives objects that
 * survive being written and read again.
 */
class ManifestFuzzTest {
  private static final List<String> SOUND =
      List.of(
          """
          %YAML 1.1
          %TAG !k! tag:yaml.org,2002:
          ---
          apiVersion: v1
          kind: Secret
          metadata: &meta
            name: a # 😀
            labels: {app: "w\\u00e9b", tier: 'it''s'}
          stringData:
            key:\t!k!str 12
            text: |+
              one\ttwo
            folded: >-
              three
              four
          ...
          ---
          apiVersion: v1
          kind: List
          items:
          - &first {apiVersion: a/v1, kind: A, metadata: {name: b}, spec: [0x1f, 0755, 1e3, yes, ~]}
          - <<: [*first]
            ? data
            : [!!binary aGk=, !!float 1.5, &n 1_000, *n]
          """,
          """
          {"apiVersion": "v1", "kind": "RoleList", "items": [{"metadata": {"name": "a\\n"},
           "rules": [1.5, -2, true, null, {"a": []}]}]}
          {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"generateName": "b"}, "data": {}}
          """);

  private static final List<String> FRAGMENTS =
      Stream.concat(
              Splitter.on('¦')
                  .splitToStream(
                      "{¦}¦[¦]¦\"¦'¦\\¦,¦: ¦- ¦? ¦#¦|¦>2¦&a ¦*a¦*meta¦<<: ¦!¦!!¦!%f¦!<>¦!!int ¦%¦\n¦\r¦\t"
                          + "¦ ¦\n---\n¦\n...\n¦\0¦\u0085¦\u2028¦\uFEFF¦😀¦null¦.inf¦1e999¦-¦0x¦_¦\\U00110000"
                          + "¦\\UFFFFFFFF¦\\ud800¦\\x¦99999999999999999999¦List"),
              Stream.of("[".repeat(3_000), "- ".repeat(3_000), "k".repeat(1_100)))
          .toList();

  @Test
  void someHundredInputs() throws IOException {
    fuzz(300);
  }

  @Test
  @Tag("long")
  void manyMoreInputs() throws IOException {
    fuzz(12_000);
  }

  private static void fuzz(int seeds) throws IOException {
    int accepted = 0;
    for (int seed = 0; seed < seeds; seed++) {
      byte[] input = damaged(new Random(seed * 0x9E3779B97F4A7C15L));
      try {
        accepted += isAccepted(input) ? 1 : 0;
      } catch (RuntimeException | AssertionError | StackOverflowError e) {
        throw new AssertionError("seed " + seed + ":\n" + new String(input, UTF_8), e);
      }
    }
    assertThat(accepted).isBetween(seeds / 20, seeds * 9 / 10);
  }

  private static boolean isAccepted(byte[] input) throws IOException {
    List<Manifest> manifests;
    try {
      manifests = read(input);
    } catch (IllegalArgumentException refused) {
      assertThat(refused).hasMessageStartingWith("stdin");
      return false;
    }
    for (Manifest manifest : manifests) {
      assertThat(read(YamlWriter.write(manifest.object()).getBytes(UTF_8)))
          .map(Manifest::object)
          .containsExactly(manifest.object());
    }
    return true;
  }

  private static List<Manifest> read(byte[] input) throws IOException {
    return new ManifestReader(new ByteArrayInputStream(input), warning -> {}).read(List.of("-"));
  }

  private static byte[] damaged(Random random) {
    byte[] input = SOUND.get(random.nextInt(4) / 3).getBytes(UTF_8);
    for (int left = 1 + random.nextInt(3); left > 0; left--) {
      int from = random.nextInt(input.length);
      int to = random.nextInt(30) == 0 ? input.length : from + random.nextInt(4);
      byte[] put =
          random.nextInt(10) == 0
              ? new byte[] {(byte) random.nextInt()}
              : FRAGMENTS.get(random.nextInt(FRAGMENTS.size())).getBytes(UTF_8);
      byte[] rest = Arrays.copyOfRange(input, Math.min(to, input.length), input.length);
      input = Bytes.concat(Arrays.copyOf(input, from), put, rest);
    }
    return input;
  }
}
