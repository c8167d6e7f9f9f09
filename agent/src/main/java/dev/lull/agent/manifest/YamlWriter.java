package dev.lull.agent.manifest;

import dev.lull.model.Json;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.NonPrintableStyle;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.resolver.ScalarResolver;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** Writes YAML that kubectl reads back as it was: text such as {@code on} gets quotes. */
public final class YamlWriter {
  /** Dates, times in base 60 and two signs, which other readers of YAML 1.1 do not take as text. */
  private static final Pattern SPECIAL_ELSEWHERE =
      Pattern.compile("\\d{4}-\\d\\d?-\\d\\d?([Tt ].*)?|[-+]?\\d[\\d_]*:[\\d:._]+|=|<<");

  private static final DumpSettings SETTINGS =
      DumpSettings.builder()
          .setSchema(new QuotingSchema())
          .setExplicitStart(true)
          .setDefaultFlowStyle(FlowStyle.BLOCK)
          .setWidth(100)
          .setUseUnicodeEncoding(false) // Escapes all but ASCII, so also terminal controls.
          .setNonPrintableStyle(NonPrintableStyle.ESCAPE)
          .build();

  private YamlWriter() {}

  /** A record or tree, as one document that starts with {@code ---}. */
  public static String write(Object value) {
    return new Dump(SETTINGS)
        .dumpToString(Json.MAPPER.readValue(Json.MAPPER.writeValueAsString(value), Object.class));
  }

  /** The library quotes any text that its schema would resolve to another type. */
  private static final class QuotingSchema extends CoreSchema {
    @Override
    public ScalarResolver getScalarResolver() {
      ScalarResolver core = super.getScalarResolver();
      return (text, unquoted) -> {
        Tag tag = core.resolve(text, unquoted);
        boolean misread =
            KubectlScalars.needsQuotes(text) || SPECIAL_ELSEWHERE.matcher(text).matches();
        return unquoted && tag.equals(Tag.STR) && misread ? Tag.BOOL : tag;
      };
    }
  }
}
