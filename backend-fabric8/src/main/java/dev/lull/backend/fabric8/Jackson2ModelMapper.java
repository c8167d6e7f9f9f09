package dev.lull.backend.fabric8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedField;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.AnnotatedMethod;
import com.fasterxml.jackson.databind.introspect.NopAnnotationIntrospector;
import com.fasterxml.jackson.databind.jsonFormatVisitors.JsonFormatVisitorWrapper;
import com.fasterxml.jackson.databind.jsonFormatVisitors.JsonObjectFormatVisitor;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.google.common.collect.Lists;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DatabindException;

/** The mapper for fabric8 7. Jackson 2 is on the classpath only beside that release. */
final class Jackson2ModelMapper extends ModelMapper {
  private final ObjectMapper mapper;

  private Jackson2ModelMapper(ObjectMapper mapper) {
    this.mapper = mapper;
  }

  static ModelMapper create() {
    ObjectMapper mapper =
        new ObjectMapper()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            // As in Jackson 3. A CRD holds a time as text, and an empty class as {}.
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
            .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .registerModule(
                new SimpleModule("OnlyWhatWasSet") {
                  @Override
                  public void setupModule(SetupContext context) {
                    context.appendAnnotationIntrospector(new OnlyWhatWasSet());
                  }
                });
    try {
      // This constructor configures the mapper in place. Lull compiles against fabric8 8's.
      KubernetesSerialization.class
          .getConstructor(ObjectMapper.class, boolean.class)
          .newInstance(mapper, true);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Lull needs fabric8 7.5 or later", e);
    }
    return new Jackson2ModelMapper(mapper);
  }

  @Override
  <T> T read(byte[] json, Class<T> type) {
    try {
      return mapper.readValue(json, type);
    } catch (IOException e) {
      throw asJackson3(e);
    }
  }

  @Override
  String write(Object value) {
    try {
      return mapper.writeValueAsString(value);
    } catch (IOException e) {
      throw asJackson3(e);
    }
  }

  @Override
  Map<String, Class<?>> fieldsOf(Class<?> type) {
    Map<String, Class<?>> fields = new LinkedHashMap<>();
    try {
      mapper.acceptJsonFormatVisitor(
          type,
          new JsonFormatVisitorWrapper.Base() {
            @Override
            public JsonObjectFormatVisitor expectObjectFormat(JavaType object) {
              return new JsonObjectFormatVisitor.Base(getProvider()) {
                @Override
                public void property(BeanProperty property) {
                  fields.put(property.getName(), property.getType().getRawClass());
                }

                @Override
                public void optionalProperty(BeanProperty property) {
                  property(property);
                }
              };
            }
          });
    } catch (IOException e) {
      throw asJackson3(e);
    }
    return Collections.unmodifiableMap(fields);
  }

  /** The runtime takes the path of a field that does not fit from Jackson 3's exception. */
  private static JacksonException asJackson3(IOException failure) {
    JacksonException same = DatabindException.from((JsonParser) null, failure.toString(), failure);
    if (failure instanceof JsonMappingException mapping) {
      for (JsonMappingException.Reference step : Lists.reverse(mapping.getPath())) {
        same =
            step.getFieldName() == null
                ? same.prependPath(step.getFrom(), step.getIndex())
                : same.prependPath(step.getFrom(), step.getFieldName());
      }
    }
    return same;
  }

  private static final class OnlyWhatWasSet extends NopAnnotationIntrospector {
    @Override
    public JsonInclude.Value findPropertyInclusion(Annotated property) {
      return (property instanceof AnnotatedField || property instanceof AnnotatedMethod)
              && property.getType().isContainerType()
              && startsEmpty(((AnnotatedMember) property).getMember())
          ? JsonInclude.Value.empty().withValueInclusion(JsonInclude.Include.NON_EMPTY)
          : JsonInclude.Value.empty();
    }
  }
}
