package dev.lull.internal.codec;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.jsonFormatVisitors.JsonFormatVisitorWrapper;
import tools.jackson.databind.jsonFormatVisitors.JsonObjectFormatVisitor;

/** Asks Jackson which fields a class has. */
public final class JacksonFields {
  private JacksonFields() {}

  /** As {@link Codec#fieldsOf}, for a class that this mapper binds. */
  public static Map<String, Class<?>> of(ObjectMapper mapper, Class<?> type) {
    Map<String, Class<?>> fields = new LinkedHashMap<>();
    properties(mapper, mapper.constructType(type))
        .forEach(property -> fields.put(property.getName(), property.getType().getRawClass()));
    return Collections.unmodifiableMap(fields);
  }

  /** The properties that this mapper writes of a type. Empty for maps, lists and scalars. */
  public static List<BeanProperty> properties(ObjectMapper mapper, JavaType type) {
    List<BeanProperty> properties = new ArrayList<>();
    mapper.acceptJsonFormatVisitor(
        type,
        new JsonFormatVisitorWrapper.Base() {
          @Override
          public JsonObjectFormatVisitor expectObjectFormat(JavaType object) {
            return new JsonObjectFormatVisitor.Base(getContext()) {
              @Override
              public void property(BeanProperty property) {
                properties.add(property);
              }

              @Override
              public void optionalProperty(BeanProperty property) {
                property(property);
              }
            };
          }
        });
    return properties;
  }
}
