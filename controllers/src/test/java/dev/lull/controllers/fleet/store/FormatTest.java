package dev.lull.controllers.fleet.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import com.google.common.primitives.Bytes;
import dev.lull.controllers.fleet.Mutations;
import dev.lull.controllers.fleet.api.ApplyStrategy;
import dev.lull.controllers.fleet.api.CountOrPercent;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.PlacementSpec;
import dev.lull.controllers.fleet.api.UpdateStage;
import dev.lull.controllers.fleet.model.Assignment;
import dev.lull.controllers.fleet.model.Baseline;
import dev.lull.controllers.fleet.model.Chunk;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.Desired;
import dev.lull.controllers.fleet.model.Distribution;
import dev.lull.controllers.fleet.model.DroppedTrial;
import dev.lull.controllers.fleet.model.Footprint;
import dev.lull.controllers.fleet.model.History;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Problem;
import dev.lull.controllers.fleet.model.Progress;
import dev.lull.controllers.fleet.model.Release;
import dev.lull.controllers.fleet.model.Revision;
import dev.lull.controllers.fleet.model.StagedRun;
import dev.lull.controllers.fleet.model.Trial;
import dev.lull.controllers.fleet.schedule.Picks;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import dev.lull.model.LabelSelector;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The bytes of records and revisions: what is written is read back, and anything else refused. */
class FormatTest {
  private static final List<String> FRAGMENTS =
      List.of("null", "{", "[", "\"", "\n", "-1", ":", ",");
  static final PlacementSpec SPEC = Json.MAPPER.treeToValue(Json.object(), PlacementSpec.class);
  private static final ApplyStrategy APPLY = SPEC.strategy().applyStrategy();
  private static final Instant SINCE = Instant.ofEpochMilli(1_234_567);
  private static final ObjectId SECRET = ObjectId.of(Kind.of("v1", "Secret"), "shop", "token");
  private static final Desired FIRST =
      new Desired(1, Map.of("region", "eu"), Map.of("apps Deployment shop/web", 3), "rendered");
  static final PlacementRecord RECORD =
      new PlacementRecord(
          new Picks("policy", Map.of("east", 7)),
          List.of(
              Revision.inherited(1, "first", List.of("a"), APPLY, true),
              new Revision(2, "second", List.of("a", "b"), APPLY, false, SINCE, 1, true, false)),
          Map.of(
              "east",
              new Assignment(
                  FIRST,
                  SINCE,
                  Assignment.Phase.HOLDING,
                  true,
                  History.before(SINCE),
                  new Trial(
                      1,
                      FIRST,
                      SINCE,
                      Set.of(Problem.of(SECRET, "digest", Problem.Type.NOT_APPLIED)),
                      SINCE,
                      false,
                      true),
                  SINCE)),
          new Footprint(Set.of(Kind.of("apps/v1", "Deployment")), Set.of("shop"), Set.of("a.b")),
          Set.of(SECRET),
          new Progress(1, 1, 3),
          new Baseline(
              "selectors",
              Set.of("v1 Secret"),
              Set.of("the cluster name west"),
              Map.of("Namespace shop", "uid")),
          new Release(
              new StagedRun(
                  "id",
                  "run",
                  "strategy",
                  2,
                  List.of(
                      new UpdateStage(
                          "canary",
                          LabelSelector.EVERYTHING,
                          "order",
                          new CountOrPercent(50, true),
                          List.of(),
                          List.of(new UpdateStage.Task(UpdateStage.TaskType.TimedWait, "1h")))),
                  List.of(new StagedRun.Passage(SINCE, SINCE, true, null)),
                  StagedRun.Outcome.UNDONE,
                  Set.of("uid")),
              new Release.Deadline(2, 1, SINCE, true, List.of("east")),
              new Release.Undo(1, true, List.of("east")),
              new PlacementSpec.RollbackTo(1, 2),
              List.of(
                  new DroppedTrial(
                      "west", 2, Map.of("track", "next"), List.of("0123456789"), true)),
              null),
          new Distribution(Map.of("west", Distribution.Departure.TAINT), Map.of("east", 1.5)));

  static List<ObjectNode> pack(byte[] bytes) {
    return SecretPayload.pack(bytes, SecretPayload.FORMAT);
  }

  static Item item(int number, String value) {
    ObjectNode object = Json.object().put("apiVersion", "v1").put("kind", "ConfigMap");
    object.putObject("metadata").put("namespace", "shop").put("name", "config-" + number);
    object.putObject("data").put("value", value);
    return Item.of(object);
  }

  static String noise(int length, Random random) {
    byte[] bytes = new byte[length * 3 / 4];
    random.nextBytes(bytes);
    return Base64.getEncoder().encodeToString(bytes);
  }

  private static <T> T unpack(List<ObjectNode> parts, Function<byte[], T> parser)
      throws DamagedStateException {
    return SecretPayload.unpack(
        "stored",
        number -> number < parts.size() ? Optional.of(parts.get(number)) : Optional.empty(),
        parser);
  }

  private static PlacementRecord parseRecord(byte[] json) {
    return Json.MAPPER.readValue(json, PlacementRecord.class);
  }

  private static void assertDamaged(List<ObjectNode> parts, String cause) {
    assertThatThrownBy(() -> unpack(parts, Chunk::parse))
        .isInstanceOf(DamagedStateException.class)
        .hasMessage("The Secret stored " + cause);
  }

  @Test
  void aRecordIsReadBack() throws DamagedStateException {
    List<ObjectNode> parts = pack(Json.MAPPER.writeValueAsBytes(RECORD));

    assertThat(unpack(parts, FormatTest::parseRecord)).isEqualTo(RECORD);
  }

  @Test
  void pruningSparesARevisionThatAMemberIsAssigned() {
    PlacementRecord longer = RECORD.with(Revision.inherited(3, "third", List.of(), APPLY, false));

    assertThat(longer.prunedTo(1).revisions()).extracting(Revision::number).containsExactly(1L, 3L);
  }

  @Test
  void chunksHoldEveryItemAndAnEditChangesOnlyOne() throws DamagedStateException {
    for (int seed = 0; seed < 5; seed++) {
      Random random = new Random(seed);
      List<Item> items = new ArrayList<>();
      for (int number = 0; number < 100; number++) {
        items.add(item(number, "line\n\u00e9\ud83d\ude00".repeat(random.nextInt(3_000))));
      }
      List<Chunk> chunks = Chunk.split(items);

      List<Item> read = new ArrayList<>();
      for (Chunk chunk : chunks) {
        read.addAll(unpack(pack(chunk.lines()), Chunk::parse).items());
      }
      assertThat(chunks).hasSizeGreaterThan(2);
      assertThat(read).containsExactlyInAnyOrderElementsOf(items);

      int edited = random.nextInt(items.size());
      items.set(edited, item(edited, "edited"));
      assertThat(Chunk.split(items)).filteredOn(chunk -> !chunks.contains(chunk)).hasSize(1);
    }
  }

  @Test
  void whatDoesNotFitOneSecretIsSplitAndNeedsEveryPart() throws DamagedStateException {
    Chunk chunk = new Chunk(List.of(item(0, noise(1_450_000, new Random(1)))));
    List<ObjectNode> parts = pack(chunk.lines());

    assertThat(parts).hasSize(2);
    assertThat(unpack(parts, Chunk::parse)).isEqualTo(chunk);
    assertDamaged(parts.subList(0, 1), "lacks a part");
    assertDamaged(Lists.reverse(parts), "is damaged");
    assertDamaged(List.of(), "is missing");
  }

  @Test
  void anotherFormatIsNotGuessedAt() {
    List<ObjectNode> parts = pack(new byte[0]);
    parts.get(0).put("format", SecretPayload.encode("3".getBytes(UTF_8)));

    assertDamaged(parts, "is not in a format up to 2");
  }

  @Test
  void aCompressionBombIsCutOffAtTheLimit() {
    // Gzip members may follow one another, so these 900 KB would unpack to 900 MiB.
    ObjectNode part = pack(new byte[1 << 20]).get(0);
    byte[][] members = new byte[900][];
    Arrays.fill(members, Base64.getDecoder().decode(part.path("gzip").asString()));
    part.put("gzip", SecretPayload.encode(Bytes.concat(members)));

    assertDamaged(List.of(part), "unpacks to more than 16 MiB");
  }

  @Test
  void nothingIsUnpackedThatTheLimitsWouldNotCount() {
    assertDamaged(pack("no end of line".getBytes(UTF_8)), "is damaged");
    assertThatThrownBy(() -> Revision.inherited(1, "digest", List.of("a", "a"), APPLY, false))
        .hasMessageContaining("twice");
  }

  @Test
  void damagedBytesAreReadOrReportedAndNeverQuoted() {
    Item item = item(0, "hunter2");
    JsonNode record = Json.MAPPER.valueToTree(RECORD);
    int reported = 0;
    for (int seed = 0; seed < 3_000; seed++) {
      Random random = new Random(seed);
      boolean isRecord = random.nextBoolean();
      JsonNode tree = isRecord ? record : item.tree();
      byte[] sound = (tree + "\n").getBytes(UTF_8);
      ObjectNode part = pack(sound).get(0);
      String key = List.of("format", "parts", "gzip").get(random.nextInt(3));
      byte[] value = Base64.getDecoder().decode(part.path(key).asString());
      List<ObjectNode> parts =
          switch (seed % 3) {
            case 0 -> pack(Mutations.of(sound, FRAGMENTS, random));
            case 1 -> pack((Mutations.of(tree, random) + "\n").getBytes(UTF_8));
            default ->
                List.of(
                    part.put(key, SecretPayload.encode(Mutations.of(value, FRAGMENTS, random))));
          };
      try {
        if (isRecord) {
          assertThat(unpack(parts, FormatTest::parseRecord).prunedTo(1)).isNotNull();
        } else {
          assertThat(new Content(unpack(parts, Chunk::parse).items()).footprint()).isNotNull();
        }
      } catch (DamagedStateException e) {
        reported++;
        assertThat(e).hasNoCause().hasMessageNotContaining("hunter2");
      } catch (RuntimeException e) {
        throw new AssertionError("seed " + seed, e);
      }
    }
    assertThat(reported).isBetween(1_000, 2_950);
  }
}
