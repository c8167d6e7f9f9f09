package dev.lull.internal.object;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.primitives.Bytes;
import java.io.ByteArrayOutputStream;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PackedTest {
  static IntStream seeds() {
    return IntStream.range(0, 30);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void lzRestoresAnyBytesAfterAnyDictionary(int seed) {
    Random random = new Random(seed);
    for (int round = 0; round < 200; round++) {
      byte[] dictionary = patterned(random, random.nextBoolean() ? 20 : 3000);
      byte[] bytes = random.nextBoolean() ? edited(random, dictionary) : patterned(random, 300);
      byte[] window = Bytes.concat(dictionary, bytes);

      byte[] restored = Arrays.copyOf(dictionary, window.length);
      int[] index = Lz.index(window, dictionary.length);
      Lz.unpack(
          Lz.pack(window, dictionary.length, window.length, index), restored, dictionary.length);
      assertThat(Arrays.mismatch(restored, window)).isEqualTo(-1);
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyObjectSurvivesWhateverIsPackedAfterIt(int seed) {
    Random random = new Random(seed);
    Packer packer = new Packer();
    List<byte[]> originals = new ArrayList<>();
    List<Packed> packed = new ArrayList<>();
    for (int index = 0; index < 60; index++) {
      byte[] bytes =
          index > 0 && random.nextInt(3) > 0
              ? edited(random, originals.get(random.nextInt(index)))
              : patterned(random, 1 << random.nextInt(18));
      originals.add(bytes.clone());
      packed.add(packer.pack(bytes, List.of("", "a", "b").get(random.nextInt(3))));
      Arrays.fill(bytes, (byte) 0);
      Arrays.fill(packed.get(index).unpack(), (byte) 0);
    }
    for (int index = 0; index < packed.size(); index++) {
      assertThat(Arrays.mismatch(packed.get(index).unpack(), originals.get(index))).isEqualTo(-1);
    }
  }

  @Test
  void aSiblingCostsLittleMoreThanItsDifference() {
    Random random = new Random(1);
    Packer packer = new Packer();
    byte[] elder = noise(random, 4000);
    List<Packed> alive = List.of(packer.pack(noise(random, 4000), ""), packer.pack(elder, "a"));
    byte[] sibling = elder.clone();
    System.arraycopy(noise(random, 30), 0, sibling, 2000, 30);

    assertThat(packer.pack(sibling, "a").size()).isLessThan(50);
    assertThat(packer.pack(sibling, "b").size()).isGreaterThan(4000);
    assertThat(alive.get(1).size()).as("noise grows but little").isLessThan(4010);
  }

  @Test
  void base64ShrinksToAboutWhatItEncodes() {
    byte[] text = Base64.getEncoder().encode(noise(new Random(1), 30_000));
    assertThat(new Dictionary(null, 0).pack(text).size()).isLessThan(31_000);
  }

  @Test
  void thePackerKeepsNoDictionaryAlive() {
    Packer packer = new Packer();
    WeakReference<Packed> sample = new WeakReference<>(packer.pack("sample".getBytes(UTF_8), ""));
    WeakReference<Packed> elder = new WeakReference<>(packer.pack("elder".getBytes(UTF_8), "a"));
    await()
        .until(
            () -> {
              System.gc();
              return sample.get() == null && elder.get() == null;
            });
    assertThat(packer.pack("next".getBytes(UTF_8), "a").unpack()).asString(UTF_8).isEqualTo("next");
  }

  /** Noise, runs, few letters and copies of earlier parts, up to about this length. */
  private static byte[] patterned(Random random, int most) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (int length = random.nextInt(most); out.size() < length; ) {
      int count = 1 + random.nextInt(1 + length / 4);
      switch (random.nextInt(4)) {
        case 0 -> out.writeBytes(noise(random, count));
        case 1 -> out.writeBytes(new byte[count]);
        case 2 -> random.ints(count, 'a', 'c' + random.nextInt(20)).forEach(out::write);
        default -> {
          int from = random.nextInt(out.size() + 1);
          out.write(out.toByteArray(), from, Math.min(count, out.size() - from));
        }
      }
    }
    return out.toByteArray();
  }

  /** With some parts replaced, by as many bytes or by another number. */
  private static byte[] edited(Random random, byte[] original) {
    byte[] bytes = original.clone();
    for (int edits = random.nextInt(6); edits > 0; edits--) {
      int from = random.nextInt(bytes.length + 1);
      int to = Math.min(bytes.length, from + random.nextInt(12));
      bytes =
          Bytes.concat(
              Arrays.copyOf(bytes, from),
              noise(random, random.nextBoolean() ? to - from : random.nextInt(12)),
              Arrays.copyOfRange(bytes, to, bytes.length));
    }
    return bytes;
  }

  private static byte[] noise(Random random, int count) {
    byte[] bytes = new byte[count];
    random.nextBytes(bytes);
    return bytes;
  }
}
