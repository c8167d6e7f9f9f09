package dev.lull.internal.object;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.internal.json.Slice;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import dev.lull.model.OwnerReference;
import dev.lull.spi.Selection;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class ObjectParserTest {
  private final ObjectParser parser = new ObjectParser("", Selection.all(Kind.of("v1", "Pod")));

  @ParameterizedTest
  @CsvSource({
    "f81d4fae-7dec-11d0-a765-00a0c91e6bf6, 9223372036854775807",
    "00000000-0000-0000-0000-000000000000, 0",
    "F81D4FAE-7DEC-11D0-A765-00A0C91E6BF6, 7",
    "f81d4fae-7dec-11d0-a765-00a0c91e6bf6, 007",
    "f81d4fae-7dec-11d0-a765-00a0c91e6bf6, 9223372036854775808",
    "1-1-1-1-1, opaque",
    "'', ''"
  })
  void spellsUidAndVersionAsTheServerDid(String uid, String version) {
    ObjectNode pod = pod();
    pod.withObject("metadata").put("uid", uid).put("resourceVersion", version);
    StoredObject stored = parse(pod);
    assertThat(stored.uid()).isEqualTo(uid);
    assertThat(stored.resourceVersion()).isEqualTo(version);
  }

  @Test
  void comparesContentWhateverItWasPackedAgainst() {
    StoredObject sample = parse(pod().put("value", "a"));
    assertThat(parse(pod().put("value", "a")).sameAs(sample)).isTrue();
    assertThat(parse(pod().put("value", "b")).sameAs(sample)).isFalse();
  }

  @Test
  void keepsAllButManagedFieldsOfAnObjectWiderThanItsOutline() {
    ObjectNode pod = pod();
    IntStream.range(0, 300).forEach(i -> pod.putArray("field" + i).addObject().put("value", i));
    pod.set("metadata", pod.remove("metadata"));
    ObjectNode served = pod.deepCopy();
    served.withArray("/metadata/managedFields").addObject();
    assertThat(parse(served).tree()).isEqualTo(pod);
  }

  @Test
  void siblingsShareTheirLabelsAndOwners() {
    ObjectNode pod = pod();
    pod.withObject("/metadata/labels").put("app", "caf\u00e9 \"1\"");
    pod.withArray("/metadata/ownerReferences").addObject().put("uid", "u").put("controller", true);
    StoredObject one = parse(pod);
    StoredObject other = parse(pod.put("value", "b"));

    assertThat(one.labels()).isEqualTo(Map.of("app", "caf\u00e9 \"1\"")).isSameAs(other.labels());
    assertThat(one.owners())
        .containsExactly(new OwnerReference("", "", "", "u", true, false))
        .isSameAs(other.owners());
    assertThat(parse(pod()).labels()).isEmpty();
    assertThat(parse(pod()).owners()).isEmpty();
  }

  private static ObjectNode pod() {
    return Json.object("{\"apiVersion\":\"v1\",\"kind\":\"Pod\",\"metadata\":{\"name\":\"a\"}}");
  }

  private StoredObject parse(ObjectNode object) {
    return parser.parse(Slice.of(object.toString().getBytes(UTF_8)));
  }
}
