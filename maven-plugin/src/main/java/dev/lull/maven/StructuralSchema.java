package dev.lull.maven;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.lull.crd.Default;
import dev.lull.maven.JsonBinding.Property;
import dev.lull.model.Condition;
import dev.lull.model.Json;
import dev.lull.model.LabelSelector;
import dev.lull.model.Metadata;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.POJONode;

/** Turns a kind's draft schema into a structural one: no references, and a type at every node. */
final class StructuralSchema {
  /** Lull's own records turn absent fields into empty ones, so they need only these. */
  private static final Map<Class<?>, Set<String>> REQUIRED_BY_LULL =
      Map.of(
          Metadata.class, Set.of(),
          LabelSelector.class, Set.of(),
          LabelSelector.Requirement.class, Set.of("key", "operator"),
          Condition.class, Set.of("type", "status"));

  /** A draft's node, with what it refers to merged in. */
  private record Draft(ObjectNode keywords, List<AnnotatedElement> annotated, Place place) {
    boolean is(Class<?> type) {
      return annotated.stream()
          .anyMatch(it -> it instanceof Class<?> c && type.isAssignableFrom(c));
    }

    Property property() {
      return (Property) ((POJONode) keywords.get(DraftSchemas.PROPERTY)).getPojo();
    }
  }

  private final ObjectNode root;

  private StructuralSchema(ObjectNode root) {
    this.root = root;
  }

  /** The {@code openAPIV3Schema} of a record. */
  static ObjectNode of(Class<?> kind) {
    StructuralSchema converter = new StructuralSchema(DraftSchemas.of(kind));
    return converter.convert(converter.resolve(converter.root, Place.root(kind)), TypeUse.PLAIN);
  }

  private Draft resolve(JsonNode node, Place at) {
    ObjectNode keywords = Json.object();
    List<AnnotatedElement> annotated = new ArrayList<>();
    List<JsonNode> parts = new ArrayList<>(node.path("allOf").values());
    Place place = at;
    if (node.has("$ref")) {
      String reference = node.get("$ref").asString();
      JsonNode target = root.at(reference.substring(1));
      if (at.enclosing().contains(reference)) {
        POJONode type = (POJONode) target.get(DraftSchemas.ANNOTATED).get(0);
        throw at.failure("%s", DraftSchemas.recursive((Class<?>) type.getPojo()));
      }
      place = at.inside(reference);
      parts.add(target);
    }
    for (JsonNode part : parts) {
      Draft inner = resolve(part, place);
      keywords.setAll(inner.keywords);
      annotated.addAll(inner.annotated);
      place = inner.place;
    }
    for (JsonNode element : node.path(DraftSchemas.ANNOTATED)) {
      annotated.add((AnnotatedElement) ((POJONode) element).getPojo());
    }
    keywords.setAll((ObjectNode) node);
    keywords.remove(List.of("allOf", "$ref", "$defs", DraftSchemas.ANNOTATED));
    return new Draft(keywords, annotated, place);
  }

  private ObjectNode convert(Draft draft, TypeUse use) {
    Place at = draft.place;
    if (draft.keywords.has(DraftSchemas.PROBLEM)) {
      // The clients spell a raw extension as Object, or as an interface.
      at.check(at.inClientModel(), "%s", draft.keywords.get(DraftSchemas.PROBLEM).asString());
      return KnownTypes.anything();
    }
    ObjectNode schema = Json.object().setAll(draft.keywords);
    schema.remove(List.of(DraftSchemas.PROPERTY, "properties"));
    if (schema.has("items")) {
      list(schema, draft, use);
    } else if (schema.has("additionalProperties")) {
      Draft values = resolve(schema.get("additionalProperties"), at.items());
      schema.set("additionalProperties", item(values, use.items()));
    }
    for (Map.Entry<String, JsonNode> entry : draft.keywords.path("properties").properties()) {
      addProperty(schema, entry.getKey(), entry.getValue(), use, at);
    }
    if (draft.is(Condition.class)) {
      schema
          .withObject("/properties/status")
          .putArray("enum")
          .add("True")
          .add("False")
          .add("Unknown");
    } else if (draft.is(LabelSelector.Requirement.class)) {
      Stream.of("In", "NotIn", "Exists", "DoesNotExist")
          .forEach(schema.withObject("/properties/operator").putArray("enum")::add);
    } else if (draft.is(LabelSelector.class)) {
      schema.put("x-kubernetes-map-type", "atomic");
    }
    List<AnnotatedElement> annotated = new ArrayList<>(draft.annotated);
    annotated.addAll(use.annotated());
    new Constraints(schema, annotated, at).apply();
    return schema;
  }

  private void list(ObjectNode schema, Draft draft, TypeUse use) {
    Draft itemDraft = resolve(schema.get("items"), draft.place.items());
    ObjectNode items = item(itemDraft, use.items());
    schema.set("items", items);
    if (itemDraft.is(Condition.class)) {
      schema.put(Constraints.LIST_TYPE, "map").putArray(Constraints.LIST_KEYS).add("type");
    } else {
      schema.put(Constraints.LIST_TYPE, draft.is(Set.class) ? "set" : "atomic");
    }
  }

  private ObjectNode item(Draft draft, TypeUse use) {
    ObjectNode schema = convert(draft, use);
    return use.mayBeAbsent() ? schema.put("nullable", true) : schema;
  }

  private void addProperty(
      ObjectNode parent, String name, JsonNode node, TypeUse parentUse, Place parentPlace) {
    Property property = resolve(node, parentPlace.field(name, false)).property();
    Field field = requireNonNull(property.field());
    Draft draft = resolve(node, parentPlace.field(name, property.writer() == null));
    Place at = draft.place;
    if (at.path().matches("\\.(apiVersion|kind|metadata)")) {
      at.check(
          Stream.of(field.getAnnotations())
              .noneMatch(it -> it.annotationType().getPackage() == Default.class.getPackage()),
          "The server takes no constraints here; put a @Validation on the record, where"
              + " self.metadata.name is the object's name");
      parent
          .withObjectProperty("properties")
          .putObject(name)
          .put("type", name.equals("metadata") ? "object" : "string");
      return;
    }
    TypeUse use = parentUse.field(field);
    ObjectNode schema = convert(draft, use);
    JsonUnwrapped unwrapped =
        property.annotation(JsonUnwrapped.class).filter(JsonUnwrapped::enabled).orElse(null);
    if (unwrapped != null && schema.has("properties")) {
      unwrap(parent, schema, unwrapped, use.mayBeAbsent(), at);
      return;
    }
    parent.withObjectProperty("properties").set(name, schema);

    Default stated = field.getAnnotation(Default.class);
    if (stated != null && !at.inStatus()) {
      schema.set("default", Defaults.stated(stated.value(), field.getType(), schema, at));
      return;
    }
    // Lull clears a status field that is null, and the server would fill it in again, without end.
    at.check(
        stated == null || !at.path().matches("\\.status(\\.[^.]+)?"),
        "A status takes no @Default; let the controller write the value");
    if (property.annotation(JsonProperty.class).filter(JsonProperty::required).isPresent()) {
      parent.withArrayProperty("required").add(name); // The mapper insists on it.
    } else if (needsValue(property, field, use, at)) {
      if (!draft.is(LabelSelector.class) && Defaults.canBeImplied(schema, use.raw())) {
        schema.set("default", Defaults.implied(schema, at));
      } else {
        parent.withArrayProperty("required").add(name);
      }
    }
  }

  /** Whether the code that reads the field would be surprised by its absence. */
  private static boolean needsValue(Property property, Field field, TypeUse use, Place at) {
    Set<String> byLull = REQUIRED_BY_LULL.get(field.getDeclaringClass());
    if (byLull != null) {
      return byLull.contains(property.name());
    }
    boolean zeroIsLeftOut =
        field.getType().isPrimitive()
            && property
                .annotation(JsonInclude.class)
                .or(
                    () ->
                        Optional.ofNullable(
                            field.getDeclaringClass().getAnnotation(JsonInclude.class)))
                .filter(include -> include.value() == JsonInclude.Include.NON_DEFAULT)
                .isPresent();
    return !at.inStatus()
        && !at.inClientModel()
        && !use.mayBeAbsent()
        && !zeroIsLeftOut
        && field.getType() != boolean.class;
  }

  private static void unwrap(
      ObjectNode parent, ObjectNode inner, JsonUnwrapped how, boolean optional, Place at) {
    at.check(
        !inner.has(Constraints.RULES),
        "An unwrapped record takes no @Validation; move it to the enclosing record");
    for (Map.Entry<String, JsonNode> entry : inner.get("properties").properties()) {
      parent
          .withObjectProperty("properties")
          .set(how.prefix() + entry.getKey() + how.suffix(), entry.getValue());
    }
    if (!optional) {
      for (JsonNode name : inner.path("required")) {
        parent.withArrayProperty("required").add(how.prefix() + name.asString() + how.suffix());
      }
    }
  }
}
