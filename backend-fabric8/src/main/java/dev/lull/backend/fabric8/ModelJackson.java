package dev.lull.backend.fabric8;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.lang.reflect.Constructor;
import java.util.Collection;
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

/** fabric8's mapper, changed to ignore unknown fields and to write only what the caller set. */
final class ModelJackson {
  static final ObjectMapper MAPPER = create();

  private ModelJackson() {}

  private static ObjectMapper create() {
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
    return new KubernetesSerialization(base, true) {
      ObjectMapper configured() {
        return configureMapper(base);
      }
    }.configured();
  }

  /**
   * Leaves out an empty collection if a new instance of its class has one there too. fabric8's own
   * classes say so by annotation; the classes of a custom resource seldom do.
   */
  private static final class OnlyWhatWasSet extends NopAnnotationIntrospector {
    @Override
    public JsonInclude.Value findPropertyInclusion(MapperConfig<?> config, Annotated property) {
      boolean readable =
          property instanceof AnnotatedField
              || (property instanceof AnnotatedMethod method && method.getParameterCount() == 0);
      return readable
              && property.getType().isContainerType()
              && startsEmpty((AnnotatedMember) property)
          ? JsonInclude.Value.empty().withValueInclusion(JsonInclude.Include.NON_EMPTY)
          : JsonInclude.Value.empty();
    }

    private static boolean startsEmpty(AnnotatedMember property) {
      Object initial;
      try {
        Constructor<?> constructor = property.getDeclaringClass().getDeclaredConstructor();
        constructor.setAccessible(true);
        property.fixAccess(true);
        initial = property.getValue(constructor.newInstance());
      } catch (ReflectiveOperationException | RuntimeException e) {
        return false; // A class that cannot be made without arguments has no starting values.
      }
      return (initial instanceof Collection<?> items && items.isEmpty())
          || (initial instanceof Map<?, ?> entries && entries.isEmpty());
    }
  }
}
