package dev.lull.maven;

import com.fasterxml.classmate.ResolvedType;
import com.fasterxml.classmate.TypeResolver;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.github.victools.jsonschema.generator.CustomDefinition;
import com.github.victools.jsonschema.generator.CustomPropertyDefinition;
import com.github.victools.jsonschema.generator.FieldScope;
import com.github.victools.jsonschema.generator.Option;
import com.github.victools.jsonschema.generator.OptionPreset;
import com.github.victools.jsonschema.generator.SchemaGenerationContext;
import com.github.victools.jsonschema.generator.SchemaGenerator;
import com.github.victools.jsonschema.generator.SchemaGeneratorConfigBuilder;
import com.github.victools.jsonschema.generator.SchemaVersion;
import com.google.common.collect.Ordering;
import com.google.common.primitives.Primitives;
import dev.lull.maven.JsonBinding.Property;
import dev.lull.model.Json;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Sets up victools' generator to describe a class as Lull binds it. The result is a plain JSON
 * Schema with references, and with notes from which {@link StructuralSchema} makes one for a CRD.
 */
final class DraftSchemas {
  /** A note that holds the {@link Property} which a node describes. */
  static final String PROPERTY = "x-property";

  /** A note that lists the classes and fields whose annotations apply to a node. */
  static final String ANNOTATED = "x-annotated";

  /** A note that says why a type has no schema. It fails later, when the path is known. */
  static final String PROBLEM = "x-problem";

  private static final String USE_A_TREE = "or JsonNode to accept anything";

  private final JsonBinding binding = new JsonBinding();
  private final Set<ResolvedType> unwrapping = new HashSet<>();

  private DraftSchemas() {}

  static ObjectNode of(Class<?> type) {
    return new DraftSchemas().generator().generateSchema(type);
  }

  private SchemaGenerator generator() {
    SchemaGeneratorConfigBuilder config =
        new SchemaGeneratorConfigBuilder(
            SchemaVersion.DRAFT_2020_12,
            new OptionPreset(
                Option.PUBLIC_NONSTATIC_FIELDS,
                Option.NONPUBLIC_NONSTATIC_FIELDS_WITH_GETTERS,
                Option.NONPUBLIC_NONSTATIC_FIELDS_WITHOUT_GETTERS,
                Option.TRANSIENT_FIELDS,
                Option.EXTRA_OPEN_API_FORMAT_VALUES,
                Option.DEFINITIONS_FOR_ALL_OBJECTS,
                Option.PLAIN_DEFINITION_KEYS));
    config
        .forFields()
        .withIgnoreCheck(field -> property(field).isEmpty())
        .withPropertyNameOverrideResolver(field -> property(field).map(Property::name).orElse(null))
        .withCustomDefinitionProvider((field, context) -> restyled(field))
        .withInstanceAttributeOverride(
            (node, field, context) ->
                property(field)
                    .filter(property -> !field.isFakeContainerItemScope())
                    .ifPresent(property -> node.putPOJO(PROPERTY, property)));
    config
        .forTypesInGeneral()
        .withPropertySorter(Ordering.allEqual()::compare) // Keeps the order of the source.
        .withCustomDefinitionProvider(this::definition)
        .withTypeAttributeOverride((node, scope, context) -> note(node, scope.getType()));
    return new SchemaGenerator(config.build());
  }

  private Optional<Property> property(FieldScope field) {
    Class<?> owner = field.getDeclarationDetails().getSchemaTargetType().getErasedType();
    return binding.properties(owner).stream()
        .filter(property -> field.getRawMember().equals(property.field()))
        .findFirst();
  }

  private void note(ObjectNode node, ResolvedType type) {
    Class<?> raw = type.getErasedType();
    node.withArrayProperty(ANNOTATED).addPOJO(raw);
    if (node.path("type").asString("").equals("object")
        && !type.isInstanceOf(Map.class)
        && binding.keepsUnknown(raw)) {
      node.put(KnownTypes.PRESERVE, true);
    }
  }

  private @Nullable CustomPropertyDefinition restyled(FieldScope field) {
    Property property = property(field).orElse(null);
    if (property == null || property.writer() == null || field.isFakeContainerItemScope()) {
      return null;
    }
    if (property.annotation(JsonTypeInfo.class).isPresent()) {
      return new CustomPropertyDefinition(polymorphic(field.getType().getErasedType()));
    }
    if (!JsonBinding.isRestyled(property)) {
      return null;
    }
    Optional<String> scalar = binding.scalarType(property.writer());
    if (field.getType().getErasedType().isEnum() && scalar.equals(Optional.of("string"))) {
      return null;
    }
    return new CustomPropertyDefinition(scalarOrProblem(scalar, "The field"));
  }

  /** Null leaves a type to the generator: strings, primitives, lists and plain objects. */
  private @Nullable CustomDefinition definition(
      ResolvedType type, SchemaGenerationContext context) {
    ObjectNode schema =
        KnownTypes.schemaOf(type.getErasedType()).orElseGet(() -> special(type, context));
    if (schema == null) {
      return null;
    }
    schema.withArrayProperty(ANNOTATED).addPOJO(type.getErasedType());
    return new CustomDefinition(
        schema, CustomDefinition.DefinitionType.INLINE, CustomDefinition.AttributeInclusion.YES);
  }

  private @Nullable ObjectNode special(ResolvedType type, SchemaGenerationContext context) {
    Class<?> raw = type.getErasedType();
    if (raw == String.class
        || Primitives.unwrap(raw).isPrimitive()
        || raw.isArray()
        || type.isInstanceOf(Collection.class)) {
      return null;
    }
    if (raw == Object.class) {
      return problem("Object and raw types have no schema; use a concrete type, " + USE_A_TREE);
    }
    if (raw.isEnum()) {
      return enumeration(raw);
    }
    if (raw == Optional.class) {
      return sameAs(argument(type, Optional.class, 0, context), context);
    }
    if (type.isInstanceOf(Map.class)) {
      return map(type, context);
    }
    AnnotatedMember value = JsonBinding.isClientModel(raw) ? null : binding.valueMember(raw);
    if (value != null) {
      return wrapper(type, value, context);
    }
    Optional<String> scalar =
        JsonBinding.isClientModel(raw) ? Optional.empty() : binding.scalarType(raw);
    if (raw.getName().startsWith("java.time.")
        || (raw.getName().startsWith("java.") && scalar.equals(Optional.of("string")))) {
      return problem(
          "No schema admits only what can be read as a %s; use a String, and parse it in your code"
              .formatted(raw.getSimpleName()));
    }
    if (scalar.isEmpty() && (type.isAbstract() || raw.isAnnotationPresent(JsonTypeInfo.class))) {
      return polymorphic(raw);
    }
    if (scalar.isPresent() || !binding.isObject(raw)) {
      return scalarOrProblem(scalar, raw.getSimpleName());
    }
    return binding.properties(raw).stream()
        .filter(property -> property.field() == null)
        .findFirst()
        .map(
            computed ->
                problem(
                    "%s writes '%s' from a method; make it a component, or add @JsonIgnore"
                        .formatted(raw.getSimpleName(), computed.name())))
        .orElse(null);
  }

  private static ObjectNode enumeration(Class<?> type) {
    ArrayNode values = Json.MAPPER.valueToTree(type.getEnumConstants());
    boolean text = values.valueStream().allMatch(value -> value.isString());
    if (values.isEmpty()
        || !(text || values.valueStream().allMatch(value -> value.isIntegralNumber()))) {
      return problem(
          type.getSimpleName() + " needs constants that are written as strings or as integers");
    }
    return Json.object().put("type", text ? "string" : "integer").set("enum", values);
  }

  private static ObjectNode map(ResolvedType type, SchemaGenerationContext context) {
    Class<?> key = argument(type, Map.class, 0, context).getErasedType();
    if (key != String.class) {
      return problem(
          "A map's keys must be String, not %s; use Map<String, V>, or a list with @KeyedBy"
              .formatted(key.getSimpleName()));
    }
    return Json.object()
        .put("type", "object")
        .set(
            "additionalProperties",
            context.createDefinitionReference(argument(type, Map.class, 1, context)));
  }

  private ObjectNode wrapper(
      ResolvedType type, AnnotatedMember value, SchemaGenerationContext context) {
    if (!unwrapping.add(type)) {
      return problem(recursive(type.getErasedType()));
    }
    Member member = value.getMember();
    ResolvedType inner =
        new TypeResolver()
            .resolve(
                type.getTypeBindings(),
                member instanceof Method method
                    ? method.getGenericReturnType()
                    : JsonBinding.fieldOf(member).orElseThrow().getGenericType());
    ObjectNode schema = sameAs(inner, context);
    JsonBinding.fieldOf(member).ifPresent(schema.withArrayProperty(ANNOTATED)::addPOJO);
    unwrapping.remove(type);
    return schema;
  }

  /** The generator fills in a reference at the end, so the node itself must stay in the tree. */
  private static ObjectNode sameAs(ResolvedType type, SchemaGenerationContext context) {
    ObjectNode schema = Json.object();
    schema.putArray("allOf").add(context.createDefinitionReference(type));
    return schema;
  }

  private static ResolvedType argument(
      ResolvedType type, Class<?> of, int index, SchemaGenerationContext context) {
    List<ResolvedType> arguments = type.typeParametersFor(of);
    return arguments == null || arguments.isEmpty()
        ? context.getTypeContext().resolve(Object.class)
        : arguments.get(index);
  }

  private static ObjectNode scalarOrProblem(Optional<String> scalar, String subject) {
    return scalar
        .map(type -> Json.object().put("type", type))
        .orElseGet(
            () ->
                problem(
                    "%s is written in a form that its type does not show; use a plain record, one"
                            .formatted(subject)
                        + " with @JsonValue, "
                        + USE_A_TREE));
  }

  private static ObjectNode polymorphic(Class<?> type) {
    return problem(
        "%s is polymorphic; use a record with a @Nullable component for each alternative, %s"
            .formatted(type.getSimpleName(), USE_A_TREE));
  }

  static String recursive(Class<?> type) {
    return "%s contains itself; refer to the inner value by name, %s"
        .formatted(type.getSimpleName(), "or use JsonNode to accept anything");
  }

  private static ObjectNode problem(String text) {
    return Json.object().put(PROBLEM, text);
  }
}
