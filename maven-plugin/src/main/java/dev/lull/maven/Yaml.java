package dev.lull.maven;

import dev.lull.model.Json;
import java.util.List;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.NonPrintableStyle;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.resolver.ScalarResolver;
import org.snakeyaml.engine.v2.schema.CoreSchema;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MappingIterator;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Reads YAML, and writes it so that every string is still a string to kubectl. */
final class Yaml {
  /** Anything that some dialect of YAML may take for a boolean, a number, a date or a null. */
  private static final Pattern AMBIGUOUS =
      Pattern.compile(
          "(?is)y|n|yes|no|on|off|true|false|null|\\.inf|\\.nan|([-+0-9=<~]|\\.[0-9_]).*");

  private static final YAMLMapper READER = new YAMLMapper();
  private static final DumpSettings SETTINGS =
      DumpSettings.builder()
          .setSchema(new QuotingSchema())
          .setExplicitStart(true)
          .setDefaultFlowStyle(FlowStyle.BLOCK)
          .setSplitLines(false)
          .setUseUnicodeEncoding(false)
          .setNonPrintableStyle(NonPrintableStyle.ESCAPE)
          .build();

  private Yaml() {}

  static JsonNode read(String text) {
    return READER.readTree(text);
  }

  /** Every document that holds something. */
  static List<JsonNode> readAll(String text) {
    try (MappingIterator<JsonNode> documents = READER.readerFor(JsonNode.class).readValues(text)) {
      return documents.readAll().stream()
          .filter(document -> document != null && !document.asString("content").isEmpty())
          .filter(document -> !document.isNull())
          .toList();
    }
  }

  /** One document, which starts with {@code ---}. */
  static String write(JsonNode document) {
    return new Dump(SETTINGS)
        .dumpToString(Json.MAPPER.readValue(document.toString(), Object.class));
  }

  /** The library quotes any text that its schema would resolve to another type. */
  private static final class QuotingSchema extends CoreSchema {
    @Override
    public ScalarResolver getScalarResolver() {
      ScalarResolver core = super.getScalarResolver();
      return (text, unquoted) -> {
        Tag tag = core.resolve(text, unquoted);
        return unquoted && tag.equals(Tag.STR) && AMBIGUOUS.matcher(text).matches()
            ? Tag.BOOL
            : tag;
      };
    }
  }
}
