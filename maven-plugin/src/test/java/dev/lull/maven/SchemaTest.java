package dev.lull.maven;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.lull.crd.Default;
import dev.lull.crd.Format;
import dev.lull.crd.KeyedBy;
import dev.lull.crd.Matches;
import dev.lull.crd.Range;
import dev.lull.crd.Size;
import dev.lull.crd.Validation;
import dev.lull.maven.Everything.Port;
import dev.lull.model.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

class SchemaTest {
  private static final JsonNode ROOT = StructuralSchema.of(Everything.class);
  private static final JsonNode SPEC = ROOT.at("/properties/spec");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          on | {type: string, description: Renamed.}
          onlyRead | {type: string}
          count | {type: integer, format: int32, minimum: -2147483648, maximum: 2147483647}
          big | {type: integer, format: int64}
          asText | {type: string}
          price | {type: number, minimum: 0.5}
          note | {type: string, maxLength: 5}
          limit/type | integer
          since | {type: string, format: date-time}
          local/type | string
          every/default | PT5M
          data | {type: string, format: byte, maxLength: 8}
          answer | {type: string, enum: ["yes", "no"], default: "no"}
          host | {type: string, maxLength: 253}
          table/additionalProperties/items/maximum | 9
          text/properties/content | {type: string, minLength: 1}
          boxed/properties/content/required | [name]
          ports/x-kubernetes-list-map-keys | [name, protocol]
          tags | {type: array, items: {type: string}, x-kubernetes-list-type: set}
          portSet/items/x-kubernetes-map-type | atomic
          anything | {x-kubernetes-preserve-unknown-fields: true}
          object | {type: object, x-kubernetes-preserve-unknown-fields: true}
          open/x-kubernetes-preserve-unknown-fields | true
          open/properties | {known: {type: string}}
          target/default | 80
          memory/x-kubernetes-int-or-string | true
          db_user_name | {type: string}
          window/default | {min: 1, max: 3}
          template/properties/labels | {type: object, additionalProperties: {type: string}}
          selector/properties/matchExpressions/items/required | [key, operator]
          pod/properties/spec/properties/containers/items/properties/resources/properties/limits/additionalProperties/x-kubernetes-int-or-string | true
          sidecar/properties/livenessProbe/properties/httpGet/properties/port/x-kubernetes-int-or-string | true
          """)
  void aFieldHasTheSchemaOfItsJson(String path, String expected) {
    assertThat(Yaml.read(SPEC.at("/properties/" + path).toString())).isEqualTo(Yaml.read(expected));
  }

  @Test
  void whatWouldReadAsNullIsRequiredUnlessTheCodeExpectsIt() {
    assertThat(SPEC.get("required").valueStream().map(JsonNode::asString))
        .contains("on", "count", "tags", "selector", "db_user_name")
        .doesNotContain("paused", "big", "note", "limit", "every", "window", "template", "pod");
    assertThat(SPEC.get("properties").propertyNames())
        .doesNotContain("ignored", "trigger", "login");
    assertThat(ROOT.get("required")).isEqualTo(Yaml.read("[spec]"));
  }

  @Test
  void aStatusHasNoDefaultsAndRequiresOnlyWhatIdentifiesACondition() {
    JsonNode status = ROOT.at("/properties/status");
    assertThat(status.findValues("default")).isEmpty();
    assertThat(status.findValues("required")).containsExactly(Yaml.read("[type, status]"));
    assertThat(status.at("/properties/conditions/x-kubernetes-list-map-keys"))
        .isEqualTo(Yaml.read("[type]"));
  }

  @Test
  void aRecordWhoseRuleAnEmptyOneMightBreakIsRequired() {
    @Validation(rule = "has(self.a) || has(self.b)")
    record Either(@Nullable String a, @Nullable String b) {}
    record Root(Either spec) {}

    JsonNode schema = StructuralSchema.of(Root.class);
    assertThat(schema.get("required")).isEqualTo(Yaml.read("[spec]"));
    assertThat(schema.findValues("default")).isEmpty();
  }

  @Test
  void thePatternOfADurationAgreesWithTheParser() {
    String pattern = SPEC.at("/properties/every/pattern").asString();
    for (String text : List.of("PT5M", "P2D", "P1DT2H3M4.5S", "PT1H4S", "PT-0.5S")) {
      assertThat(text).matches(pattern);
      assertThat(Duration.parse(text).toString()).matches(pattern);
    }
    for (String text : List.of("5m", "P", "PT", "P1DT", "P1M", "PT5M1H")) {
      assertThat(text).doesNotMatch(pattern);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          java.time.LocalTime | 02:30 23:59:59.123456789 | 02:30:00Z 24:00 2:30
          java.time.OffsetTime | 02:30Z 02:30:01-18:00 | 02:30 02:30+19:00
          java.time.LocalDateTime | 2028-02-29T01:00 2000-02-29T01:00:01.5 2030-12-31T00:00 | 2100-02-29T01:00 2030-04-31T01:00 2030-01-01
          java.time.YearMonth | 2030-12 | 2030-13 x
          java.time.MonthDay | --02-29 --12-31 | --02-30 12-31
          java.time.ZoneOffset | Z +05:30 | Mars +18:01
          java.time.Period | P0D P1Y2M3W4D -P-1M | x P PT1H P9999999999D
          java.net.URI | https://a.example/b?c=%20#d urn:a:b /a http://[::1]:80/ file:///a | http://a/{b} http://a/?% http://
          java.net.URL | https://a.example/b | other://a /a
          """)
  void aPatternAdmitsOnlyWhatTheMapperReads(Class<?> type, String valid, String invalid) {
    String pattern = KnownTypes.schemaOf(type).orElseThrow().path("pattern").asString();
    for (String text : valid.split(" ", -1)) {
      assertThat(text).matches(pattern);
      Object read = Json.MAPPER.readValue('"' + text + '"', type);
      assertThat(Json.MAPPER.valueToTree(read).asString()).matches(pattern);
    }
    assertThat(invalid.split(" ", -1)).noneMatch(text -> text.matches(pattern));
  }

  record Node(Optional<List<Node>> children) {}

  sealed interface Shape permits Square {}

  record Square() implements Shape {}

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
  record Tagged(String name) {}

  record Computed(String name) {
    @JsonProperty
    String upper() {
      return name + "!";
    }
  }

  static Stream<Arguments> mistakes() {
    record Recursive(Node tree) {}
    record Sealed(List<Shape> shapes) {}
    record Typed(Tagged tagged) {}
    record Untyped(Map<String, Object> values) {}
    @SuppressWarnings("rawtypes")
    record Raw(List items) {}
    record NumberKeys(Map<Integer, String> byPort) {}
    record Zoned(ZoneId zone) {}
    record Priced(List<Currency> currencies) {}
    record Derived(Computed value) {}
    record NotANumber(@Default("many") int count) {}
    record TooLarge(@Default("3000000000") int count) {}
    record OutOfRange(@Default("0") @Range(min = 1) int count) {}
    record NotAConstant(@Default("YES") Everything.Answer answer) {}
    record NoMatch(@Default("A") @Matches("^[a-z]$") String letter) {}
    record NoTime(@Default("yesterday") Instant since) {}
    record Incomplete(@Default("[{number: 1}]") List<Port> ports) {}
    record Misspelt(@Default("{name: a, numbr: 1}") Port port) {}
    record Repeated(@Default("[a, a]") Set<String> tags) {}
    record Phase(@Default("New") String phase) {}
    record StatusDefault(Phase status) {}
    record RangeOfText(@Range(max = 1) String name) {}
    record SizeOfNumber(@Size(max = 1) int count) {}
    record Crossed(@Range(min = 2, max = 1) int count) {}
    record Lookahead(@Matches("^(?!x)") String name) {}
    record UnknownFormat(@Format("ip") String address) {}
    record TextPort(@Format("int-or-string") String port) {}
    record NoKey(@KeyedBy("id") List<Port> ports) {}
    record Unpaired(List<@Validation(rule = "self == oldSelf") String> names) {}
    return Stream.of(
        Arguments.of(Recursive.class, ".tree.children[*]", "Node contains itself"),
        Arguments.of(Sealed.class, ".shapes[*]", "Shape is polymorphic; use a record"),
        Arguments.of(Typed.class, ".tagged", "Tagged is polymorphic"),
        Arguments.of(Untyped.class, ".values[*]", "JsonNode"),
        Arguments.of(Raw.class, ".items[*]", "raw types"),
        Arguments.of(NumberKeys.class, ".byPort", "keys must be String"),
        Arguments.of(Zoned.class, ".zone", "ZoneId; use a String"),
        Arguments.of(Priced.class, ".currencies[*]", "Currency; use a String"),
        Arguments.of(Derived.class, ".value", "'upper' from a method"),
        Arguments.of(NotANumber.class, ".count", "is no integer"),
        Arguments.of(TooLarge.class, ".count", "above maximum"),
        Arguments.of(OutOfRange.class, ".count", "below minimum 1"),
        Arguments.of(NotAConstant.class, ".answer", "not one of [\"yes\",\"no\"]"),
        Arguments.of(NoMatch.class, ".letter", "does not match"),
        Arguments.of(NoTime.class, ".since", "is no Instant"),
        Arguments.of(Incomplete.class, ".ports[*]", "lacks name"),
        Arguments.of(Misspelt.class, ".port", "unknown field numbr"),
        Arguments.of(Repeated.class, ".tags", "repeats"),
        Arguments.of(StatusDefault.class, ".status.phase", "takes no @Default"),
        Arguments.of(RangeOfText.class, ".name", "use @Size"),
        Arguments.of(SizeOfNumber.class, ".count", "use @Range"),
        Arguments.of(Crossed.class, ".count", "No value fits"),
        Arguments.of(Lookahead.class, ".name", "RE2"),
        Arguments.of(UnknownFormat.class, ".address", "ipv4"),
        Arguments.of(TextPort.class, ".port", "needs a JsonNode"),
        Arguments.of(NoKey.class, ".ports", "[name, protocol, number]"),
        Arguments.of(Unpaired.class, ".names", "add @KeyedBy"));
  }

  @ParameterizedTest
  @MethodSource("mistakes")
  void aMistakeIsRefusedWithItsPathAndTheFix(Class<?> type, String path, String advice) {
    assertThatThrownBy(() -> StructuralSchema.of(type))
        .isInstanceOf(BuildFailure.class)
        .hasMessageStartingWith(type.getName() + " at " + path + ": ")
        .hasMessageContaining(advice);
  }
}
