package dev.lull.backend.fabric8;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.lull.spi.support.BuildingBlocks;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Map;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedField;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.introspect.AnnotatedMethod;
import tools.jackson.databind.introspect.NopAnnotationIntrospector;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/** The mapper for fabric8 8. */
final class Jackson3ModelMapper extends ModelMapper {
  private final ObjectMapper mapper;

  private Jackson3ModelMapper(ObjectMapper mapper) {
    this.mapper = mapper;
  }

  static ModelMapper create() {
    ObjectMapper base =
        JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .addModule(
                new SimpleModule("OnlyWhatWasSet") {
                  @Override
                  public void setupModule(SetupContext context) {
                    context.appendAnnotationIntrospector(new OnlyWhatWasSet());
                  }
                })
            .build();
    // fabric8 shows the mapper that it has configured only to subclasses.
    return new Jackson3ModelMapper(
        new KubernetesSerialization(base, true) {
          ObjectMapper configured() {
            return configureMapper(base);
          }
        }.configured());
  }

  @Override
  <T> T read(byte[] json, Class<T> type) {
    return mapper.readValue(json, type);
  }

  @Override
  String write(Object value) {
    return mapper.writeValueAsString(value);
  }

  @Override
  Map<String, Class<?>> fieldsOf(Class<?> type) {
    return BuildingBlocks.jacksonFields(mapper, type);
  }

  private static final class OnlyWhatWasSet extends NopAnnotationIntrospector {
    @Override
    public JsonInclude.Value findPropertyInclusion(MapperConfig<?> config, Annotated property) {
      return (property instanceof AnnotatedField || property instanceof AnnotatedMethod)
              && property.getType().isContainerType()
              && startsEmpty(((AnnotatedMember) property).getMember())
          ? JsonInclude.Value.empty().withValueInclusion(JsonInclude.Include.NON_EMPTY)
          : JsonInclude.Value.empty();
    }
  }
}
