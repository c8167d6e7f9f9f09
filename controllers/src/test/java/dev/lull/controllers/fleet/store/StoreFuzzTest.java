package dev.lull.controllers.fleet.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.controllers.fleet.Mutations;
import dev.lull.controllers.fleet.model.Chunk;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.internal.json.Slice;
import dev.lull.internal.object.ObjectParser;
import dev.lull.model.Json;
import dev.lull.model.RawObject;
import dev.lull.spi.Selection;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Damaged records of each format, chunks and bundles. Each is reported as damaged, with nothing
 * quoted, or gives a value that can be used and stored again.
 */
class StoreFuzzTest {
  private static final List<String> FRAGMENTS =
      List.of("null", "{", "}", "[", "\"", "\n", "-1", ":", ",", "1e99999999999", "[".repeat(900));
  private static final String BUNDLE = "0".repeat(32);
  private static final Item ITEM = FormatTest.item(0, "hunter2");
  private static final JsonNode RECORD = Json.MAPPER.valueToTree(FormatTest.RECORD);
  private static final JsonNode FORMAT_1 =
      Json.object(
          """
          {"picks": {"policyDigest": "p", "scores": {"east": 1}},
           "revisions": [{"number": 1, "digest": "a", "chunks": ["a"]},
                         {"number": 2, "digest": "b", "chunks": ["a", "b"]}],
           "members": {"east": {"revision": 1, "since": "2030-01-01T00:00:00Z", "admitted": true},
                       "west": {"revision": 2, "since": "2030-01-01T00:00:00Z"},
                       "gone": {"revision": 1, "since": "2030-01-01T00:00:00Z", "leaving": true}},
           "footprint": {"kinds": [{"group": "", "version": "v1", "name": "Secret"}],
                         "namespaces": ["shop"], "definitions": []},
           "selectors": "s"}
          """);

  private final ObjectParser secrets = new ObjectParser("", Selection.all(StateSecrets.SECRET));

  private interface Round {
    void run(Random random) throws DamagedStateException;
  }

  @Test
  void aHundredInputsOfEachSort() {
    fuzzAll(100);
  }

  @Test
  @Tag("long")
  void manyMoreInputs() {
    fuzzAll(4_000);
  }

  private void fuzzAll(int seeds) {
    fuzz("record", seeds, StoreFuzzTest::record);
    fuzz("format 1", seeds, StoreFuzzTest::format1);
    fuzz("chunk", seeds, random -> use(unpack(damaged(ITEM.tree(), random), Chunk::parse).items()));
    fuzz("bundle", seeds, this::bundle);
  }

  private static void fuzz(String sort, int seeds, Round round) {
    int reported = 0;
    for (int seed = 0; seed < seeds; seed++) {
      try {
        round.run(new Random(seed * 0x9E3779B97F4A7C15L));
      } catch (DamagedStateException e) {
        reported++;
        assertThat(e).hasNoCause().hasMessageNotContaining("hunter2");
      } catch (RuntimeException | AssertionError | StackOverflowError e) {
        throw new AssertionError(sort + ", seed " + seed, e);
      }
    }
    assertThat(reported).as(sort).isBetween(seeds / 10, seeds * 19 / 20);
  }

  private static void record(Random random) throws DamagedStateException {
    useRecord(
        unpack(
            damaged(RECORD, random), json -> Json.MAPPER.readValue(json, PlacementRecord.class)));
  }

  private static void format1(Random random) throws DamagedStateException {
    Optional<Content> content = Optional.of(new Content(List.of(ITEM)));
    useRecord(
        SecretPayload.<PlacementRecord>unpack(
            "stored",
            onlyPart(damaged(FORMAT_1, random)),
            json ->
                Optional.ofNullable(Json.MAPPER.readValue(json, Format1Record.class))
                    .map(old -> old.migrate(FormatTest.SPEC, Map.of(), revision -> content))
                    .orElse(null)));
  }

  private void bundle(Random random) throws DamagedStateException {
    ObjectNode secret =
        BundleSecrets.manifests("lull", "shop", "none", BUNDLE, List.of(ITEM)).get(0);
    ObjectNode data = secret.withObjectProperty("data");
    if (random.nextBoolean()) {
      data.set("gzip", damaged(ITEM.tree(), random).get("gzip"));
    } else {
      String key = List.copyOf(data.propertyNames()).get(random.nextInt(data.size()));
      byte[] value = Base64.getDecoder().decode(data.get(key).asString());
      data.put(key, SecretPayload.encode(Mutations.of(value, FRAGMENTS, random)));
    }
    RawObject stored = secrets.parse(Slice.of(Json.MAPPER.writeValueAsBytes(secret)));
    use(BundleSecrets.read("shop", BUNDLE, name -> Optional.of(stored)));
  }

  private static void useRecord(PlacementRecord record) {
    PlacementRecord pruned = record.prunedTo(1);
    assertThat(Json.MAPPER.readValue(Json.MAPPER.writeValueAsBytes(pruned), PlacementRecord.class))
        .isEqualTo(pruned);
  }

  private static void use(List<Item> items) {
    assertThat(new Content(items).footprint()).isNotNull();
    items.forEach(item -> assertThat(Item.of(item.tree()).id()).isEqualTo(item.id()));
  }

  /** The data of a Secret that holds the value, damaged as a tree or as bytes. */
  private static ObjectNode damaged(JsonNode sound, Random random) {
    byte[] bytes =
        random.nextBoolean()
            ? (Mutations.of(sound, random) + "\n").getBytes(UTF_8)
            : Mutations.of((sound + "\n").getBytes(UTF_8), FRAGMENTS, random);
    return FormatTest.pack(bytes).get(0);
  }

  private static <T> T unpack(JsonNode data, Function<byte[], T> parser)
      throws DamagedStateException {
    return SecretPayload.unpack("stored", onlyPart(data), parser);
  }

  private static IntFunction<Optional<JsonNode>> onlyPart(JsonNode data) {
    return part -> Optional.of(data).filter(any -> part == 0);
  }
}
