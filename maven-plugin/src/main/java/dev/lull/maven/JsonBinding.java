package dev.lull.maven;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.lull.model.Json;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.annotation.JsonSerialize;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.introspect.JacksonAnnotationIntrospector;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.jsonFormatVisitors.JsonBooleanFormatVisitor;
import tools.jackson.databind.jsonFormatVisitors.JsonFormatVisitorWrapper;
import tools.jackson.databind.jsonFormatVisitors.JsonIntegerFormatVisitor;
import tools.jackson.databind.jsonFormatVisitors.JsonNumberFormatVisitor;
import tools.jackson.databind.jsonFormatVisitors.JsonStringFormatVisitor;
import tools.jackson.databind.ser.BeanPropertyWriter;
import tools.jackson.databind.ser.bean.BeanSerializerBase;

/** How Lull really binds a class to JSON. It asks the mapper, so Jackson's annotations count. */
final class JsonBinding {
  private static final String GSON_NAME = "com.google.gson.annotations.SerializedName";

  /** Lull's mapper, but it also shows the properties that are only read. */
  private static final JsonMapper MAPPER =
      Json.MAPPER
          .rebuild()
          .annotationIntrospector(
              new JacksonAnnotationIntrospector() {
                @Override
                public JsonProperty.Access findPropertyAccess(MapperConfig<?> config, Annotated a) {
                  JsonProperty.Access stated = super.findPropertyAccess(config, a);
                  return stated == JsonProperty.Access.WRITE_ONLY
                      ? JsonProperty.Access.READ_WRITE
                      : stated;
                }
              })
          .build();

  /**
   * A property of a JSON object.
   *
   * @param field null if a method computes the value
   * @param writer null in a client's model class, which its own codec binds
   */
  record Property(String name, @Nullable Field field, @Nullable BeanProperty writer) {
    <A extends Annotation> Optional<A> annotation(Class<A> type) {
      return Optional.ofNullable(writer).map(it -> it.getAnnotation(type));
    }
  }

  private final Map<Class<?>, List<Property>> properties = new HashMap<>();
  private final SerializationContext context;

  JsonBinding() {
    JsonFormatVisitorWrapper visitor = new JsonFormatVisitorWrapper.Base();
    MAPPER.acceptJsonFormatVisitor(String.class, visitor);
    context = visitor.getContext();
  }

  /** Whether this is one of fabric8's or client-java's classes, or was generated like them. */
  static boolean isClientModel(Class<?> type) {
    return type.getName().startsWith("io.fabric8.")
        || type.getName().startsWith("io.kubernetes.client.")
        || (!type.isRecord() && fields(type).anyMatch(field -> gsonName(field).isPresent()));
  }

  /** Whether the class is written as an object with a fixed set of properties. */
  boolean isObject(Class<?> type) {
    JsonFormat format = type.getAnnotation(JsonFormat.class);
    return (format == null || format.shape() != JsonFormat.Shape.ARRAY)
        && (isClientModel(type)
            || (type.isRecord() && type.getRecordComponents().length == 0)
            || context.findValueSerializer(type) instanceof BeanSerializerBase);
  }

  List<Property> properties(Class<?> type) {
    return properties.computeIfAbsent(
        type, key -> isClientModel(type) ? modelProperties(type) : mappedProperties(type));
  }

  /** Whether the class keeps the properties that it does not declare. */
  boolean keepsUnknown(Class<?> type) {
    return !isClientModel(type)
        && context.introspectBeanDescription(MAPPER.constructType(type)).findAnyGetter() != null;
  }

  /** The member whose value stands for the whole, as {@code @JsonValue} says. */
  @Nullable AnnotatedMember valueMember(Class<?> type) {
    return context.introspectBeanDescription(MAPPER.constructType(type)).findJsonValueAccessor();
  }

  /** The schema type of a class that is written as one string, number or boolean. */
  Optional<String> scalarType(Class<?> type) {
    return scalarType(context.findValueSerializer(type), MAPPER.constructType(type));
  }

  /** Likewise for a property, with its own annotations. */
  Optional<String> scalarType(BeanProperty property) {
    return scalarType(
        property instanceof BeanPropertyWriter writer && writer.hasSerializer()
            ? writer.getSerializer()
            : context.findPrimaryPropertySerializer(property.getType(), property),
        property.getType());
  }

  private Optional<String> scalarType(ValueSerializer<?> serializer, JavaType type) {
    ScalarVisitor visitor = new ScalarVisitor(context);
    serializer.acceptJsonFormatVisitor(visitor, type);
    return Optional.ofNullable(visitor.found);
  }

  /** Whether an annotation makes the property look different from other values of its class. */
  static boolean isRestyled(Property property) {
    return property.annotation(JsonSerialize.class).isPresent()
        || property
            .annotation(JsonFormat.class)
            .filter(it -> it.shape() != JsonFormat.Shape.ANY || !it.pattern().isEmpty())
            .isPresent();
  }

  /** The field behind an accessor. */
  static Optional<Field> fieldOf(Member member) {
    if (member instanceof Field field) {
      return Optional.of(field);
    }
    String accessor = member.getName();
    return Stream.of(accessor, accessor.replaceFirst("^(get|is)", ""))
        .flatMap(
            name ->
                Stream.concat(
                    fields(member.getDeclaringClass()).filter(f -> f.getName().equals(name)),
                    fields(member.getDeclaringClass())
                        .filter(f -> f.getName().equalsIgnoreCase(name))))
        .findFirst();
  }

  private List<Property> mappedProperties(Class<?> type) {
    List<Property> found = new ArrayList<>();
    context
        .findValueSerializer(type)
        .properties()
        .forEachRemaining(
            writer -> {
              if (writer.getAnnotation(JsonAnyGetter.class) == null) {
                Field field = fieldOf(writer.getMember().getMember()).orElse(null);
                found.add(new Property(writer.getName(), field, writer));
              }
            });
    return found;
  }

  private static List<Property> modelProperties(Class<?> type) {
    return fields(type)
        .flatMap(
            field ->
                Optional.ofNullable(field.getAnnotation(JsonProperty.class))
                    .map(JsonProperty::value)
                    .or(() -> gsonName(field))
                    .map(name -> new Property(name, field, null))
                    .stream())
        .toList();
  }

  private static Stream<Field> fields(Class<?> type) {
    return Stream.<Class<?>>iterate(type, level -> level != null, Class::getSuperclass)
        .flatMap(level -> Arrays.stream(level.getDeclaredFields()));
  }

  /** By reflection, since Gson is there only if the project brings it. */
  private static Optional<String> gsonName(Field field) {
    for (Annotation annotation : field.getAnnotations()) {
      if (annotation.annotationType().getName().equals(GSON_NAME)) {
        try {
          return Optional.of(
              (String) annotation.annotationType().getMethod("value").invoke(annotation));
        } catch (ReflectiveOperationException e) {
          throw new IllegalStateException("Cannot read " + annotation + " on " + field, e);
        }
      }
    }
    return Optional.empty();
  }

  private static final class ScalarVisitor extends JsonFormatVisitorWrapper.Base {
    private @Nullable String found;

    ScalarVisitor(SerializationContext context) {
      super(context);
    }

    @Override
    public JsonStringFormatVisitor expectStringFormat(JavaType type) {
      found = "string";
      return new JsonStringFormatVisitor.Base();
    }

    @Override
    public JsonIntegerFormatVisitor expectIntegerFormat(JavaType type) {
      found = "integer";
      return new JsonIntegerFormatVisitor.Base();
    }

    @Override
    public JsonNumberFormatVisitor expectNumberFormat(JavaType type) {
      found = "number";
      return new JsonNumberFormatVisitor.Base();
    }

    @Override
    public JsonBooleanFormatVisitor expectBooleanFormat(JavaType type) {
      found = "boolean";
      return new JsonBooleanFormatVisitor.Base();
    }
  }
}
