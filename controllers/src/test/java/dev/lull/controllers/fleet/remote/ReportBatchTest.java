package dev.lull.controllers.fleet.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import dev.lull.controllers.fleet.store.DamagedStateException;
import dev.lull.controllers.fleet.store.SecretPayload;
import dev.lull.model.Key;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class ReportBatchTest {
  private static ReportSheet.Entry entry(String token, String content, int problems) {
    return ReportSheet.entry(
        token,
        Findings.of(Samples.report(Samples.work(content), Optional.empty(), problems, "{}")),
        problems % 2 == 1);
  }

  private static ReportBatch batchOf(
      int members, IntFunction<Map<Key, ReportSheet.Entry>> entries) {
    Map<String, ReportBatch.Numbered> sheets = new HashMap<>();
    for (int member = 0; member < members; member++) {
      ReportSheet sheet =
          new ReportSheet(
              Optional.empty(), Set.of("of-" + member), entries.apply(member), List.of());
      sheets.put(
          "m" + member,
          new ReportBatch.Numbered(
              member + 1,
              sheet,
              member % 2 == 1,
              member % 3 == 1
                  ? Map.of(Key.of("shop", "web"), Instant.ofEpochSecond(member, 1_000))
                  : Map.of()));
    }
    return new ReportBatch(sheets);
  }

  private static Map<String, ReportBatch.Numbered> stored(ReportBatch batch)
      throws DamagedStateException {
    Map<String, ReportBatch.Numbered> read = new HashMap<>();
    for (Map.Entry<ReportBatch, ObjectNode> part : batch.pack()) {
      assertThat(Base64.getDecoder().decode(part.getValue().path("gzip").asString()))
          .hasSizeLessThan(1_000_000);
      assertThat(ReportBatch.unpack("batch", part.getValue()).equals(part.getKey())).isTrue();
      read.putAll(part.getKey().members());
    }
    return read;
  }

  @Test
  void eachMemberGetsItsOwnReportsBack() throws DamagedStateException {
    Random random = new Random(1);
    for (int round = 0; round < 30; round++) {
      ReportBatch batch =
          batchOf(
              random.nextInt(12),
              member ->
                  Maps.toMap(
                      random
                          .ints(8, 0, 10)
                          .mapToObj(it -> Key.of(it < 5 ? "" : "shop", "p" + it))
                          .toList(),
                      any -> entry("t" + random.nextInt(2), "one", random.nextInt(3))));

      assertThat(stored(batch)).isEqualTo(batch.members());
    }
  }

  @Test
  void aSheetIsWrittenAgainOnlyForNewsOrOnceItIsCheckedWhole() {
    ReportSheet one =
        batchOf(1, any -> Map.of(Key.of("p"), entry("1", "one", 0))).members().get("m0").sheet();
    ReportSheet two =
        batchOf(1, any -> Map.of(Key.of("p"), entry("2", "two", 0))).members().get("m0").sheet();
    ReportBatch.Numbered whole = ReportBatch.Numbered.NONE.followedBy(one, false, Map.of());
    ReportBatch.Numbered partial = whole.followedBy(two, true, Map.of());

    assertThat(whole.followedBy(one, true, Map.of())).isSameAs(whole);
    assertThat(whole.followedBy(one, false, Map.of())).isSameAs(whole);
    assertThat(partial).isEqualTo(new ReportBatch.Numbered(2, two, true, Map.of()));
    assertThat(partial.followedBy(two, true, Map.of())).isSameAs(partial);
    assertThat(partial.followedBy(two, false, Map.of()))
        .isEqualTo(new ReportBatch.Numbered(3, two, false, Map.of()));
  }

  @Test
  void membersThatAgreeTakeLittleMoreRoomThanOne() {
    Map<Key, ReportSheet.Entry> entries = new HashMap<>();
    ReportSheet.Entry healthy = entry("", "one", 0);
    new Random(1)
        .longs(500)
        .forEach(it -> entries.put(Key.of("p" + entries.size()), healthy.with("" + it)));
    IntUnaryOperator size =
        members -> batchOf(members, any -> entries).pack().get(0).getValue().toString().length();

    assertThat(size.applyAsInt(50)).isLessThan(size.applyAsInt(1) * 11 / 10);
  }

  @Test
  @Tag("long")
  void aLargeBatchIsDividedAndOnlyAMemberThatFitsNoSecretLosesReports()
      throws DamagedStateException {
    Random random = new Random(1);
    ReportSheet.Entry healthy = entry("", "one", 0);
    ReportBatch batch =
        batchOf(
            3,
            member ->
                Maps.toMap(
                    IntStream.range(0, member == 0 ? 22_000 : 11_000)
                        .mapToObj(it -> Key.of("p" + it))
                        .toList(),
                    any -> {
                      byte[] noise = new byte[48];
                      random.nextBytes(noise);
                      return healthy.with(Base64.getEncoder().encodeToString(noise));
                    }));

    Map<String, ReportBatch.Numbered> read = stored(batch);

    assertThat(read.remove("m0").sheet().entries().size()).isBetween(10_000, 21_999);
    assertThat(read.equals(Maps.filterKeys(batch.members(), name -> !name.equals("m0")))).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "null",
        "{}",
        "{'members': [null], 'reports': []}",
        "{'members': [{}], 'reports': []}",
        "{'members': [], 'reports': [null]}",
        "{'members': [], 'reports': [{'findings': {}, 'members': [0], 'tokens': {}}]}",
        "{'members': [{'name': 'a'}], 'reports': [{'findings': {}, 'members': [null], 'tokens': {}}]}",
        "{'members': [{'name': 'a'}], 'reports': [{'findings': {}, 'members': [0], 'tokens': {'p': null}}]}"
      })
  void anEditedBatchIsRefused(String json) {
    ObjectNode data = SecretPayload.pack(json.replace('\'', '"').getBytes(UTF_8), 1).get(0);

    assertThatThrownBy(() -> ReportBatch.unpack("batch", data))
        .hasMessage("The Secret batch is damaged");
  }
}
