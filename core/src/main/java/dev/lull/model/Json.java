package dev.lull.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.hash.Hashing;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.JsonRecyclerPools;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The JSON conventions by which Lull reads and writes trees and records. */
public final class Json {
  /**
   * Ignores unknown fields, leaves out null and empty optional ones, and keeps decimals and
   * offsets.
   */
  public static final JsonMapper MAPPER = newMapper();

  private Json() {}

  private static JsonMapper newMapper() {
    try {
      // By default the pool keeps the buffers of the most threads that ever parsed at once.
      int buffers = 2 * Runtime.getRuntime().availableProcessors();
      return JsonMapper.builder(
              JsonFactory.builder().recyclerPool(JsonRecyclerPools.newBoundedPool(buffers)).build())
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .disable(DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
          .enable(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          // A record's helper, such as isReady(), is no field of the object.
          .enable(MapperFeature.INFER_RECORD_GETTERS_FROM_COMPONENTS_ONLY)
          .changeDefaultPropertyInclusion(
              inclusion -> inclusion.withValueInclusion(JsonInclude.Include.NON_ABSENT))
          .build();
    } catch (LinkageError e) {
      throw new LinkageError(
          "Lull needs Jackson 3.1 with jackson-annotations 2.21, or a later matching pair. If a BOM"
              + " sets an older version, declare the newer one as a direct dependency",
          e);
    }
  }

  /** A new, empty object. */
  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  /** Parses an object. */
  public static ObjectNode object(String json) {
    return MAPPER.readValue(json, ObjectNode.class);
  }

  /** 32 hexadecimal digits that depend on the content, and not on the order of its fields. */
  public static String digest(JsonNode content) {
    byte[] sorted =
        MAPPER.writer().with(JsonNodeFeature.WRITE_PROPERTIES_SORTED).writeValueAsBytes(content);
    return Hashing.sha256().hashBytes(sorted).toString().substring(0, 32);
  }
}
