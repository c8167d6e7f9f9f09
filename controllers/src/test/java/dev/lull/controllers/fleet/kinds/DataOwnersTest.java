package dev.lull.controllers.fleet.kinds;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.lull.model.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class DataOwnersTest {
  private final Map<String, ObjectNode> objects = new HashMap<>();

  private ObjectNode object(String kind) {
    return objects.computeIfAbsent(
        kind,
        absent -> {
          ObjectNode made = Json.object().put("apiVersion", "v1").put("kind", kind);
          made.putObject("metadata").put("namespace", "shop").put("name", "a").put("uid", kind);
          return made;
        });
  }

  /** In each pair, the first owns the second. */
  @ParameterizedTest
  @CsvSource({
    "Database>Claim, true",
    "Database>Set Set>Claim, true",
    "Other>Claim Database>Claim, true",
    "Database>Set Set>Loop Loop>Set Set>Claim, true",
    "Database>Set Set>Claim Set>Second, true",
    "Database>Pod Pod>Claim, false",
    "Database>Set Other>Claim, false",
    "Set>Loop Loop>Set Set>Claim, false",
    "Claim>Database, false"
  })
  void anOwnerIsFoundThroughAnythingButAPodAndEachIsReadOnce(String pairs, boolean owns) {
    Splitter.on(' ')
        .splitToStream(pairs)
        .map(Splitter.on('>')::splitToList)
        .forEach(
            pair ->
                object(pair.get(1))
                    .withArray("/metadata/ownerReferences")
                    .addObject()
                    .put("apiVersion", "v1")
                    .put("kind", pair.get(0))
                    .put("uid", pair.get(0)));
    List<String> read = new ArrayList<>();

    DataOwners owners =
        new DataOwners(
            List.of(object("Second"), object("Claim")),
            (reference, namespace) -> {
              read.add(reference.path("kind").asString());
              return Optional.of(object(reference.path("kind").asString()));
            });

    assertThat(owners.ownedBy(object("Database")).map(id -> id.kind()))
        .isEqualTo(Optional.of("Claim").filter(any -> owns));
    assertThat(read).doesNotHaveDuplicates();
  }
}
