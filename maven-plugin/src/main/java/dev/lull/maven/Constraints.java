package dev.lull.maven;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.lull.crd.Description;
import dev.lull.crd.Format;
import dev.lull.crd.KeyedBy;
import dev.lull.crd.Matches;
import dev.lull.crd.Range;
import dev.lull.crd.Size;
import dev.lull.crd.Validation;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes annotations into one node of a schema, and refuses those that do not suit its type.
 *
 * @param annotated from the most general, a class, to the most particular, a field
 */
record Constraints(ObjectNode schema, List<AnnotatedElement> annotated, Place at) {
  static final String LIST_TYPE = "x-kubernetes-list-type";
  static final String LIST_KEYS = "x-kubernetes-list-map-keys";
  static final String RULES = "x-kubernetes-validations";

  private static final Pattern OLD_SELF = Pattern.compile("\\boldSelf\\b");

  /** The server ignores a format that it does not know, so a misspelt one would check nothing. */
  private static final List<String> FORMATS =
      List.of(
          "byte",
          "cidr",
          "date",
          "date-time",
          "duration",
          "email",
          "hostname",
          "ipv4",
          "ipv6",
          "mac",
          "password",
          "uri",
          "uuid");

  void apply() {
    all(JsonClassDescription.class).forEach(it -> schema.put("description", it.value()));
    all(JsonPropertyDescription.class).forEach(it -> schema.put("description", it.value()));
    all(Description.class).forEach(it -> schema.put("description", it.value()));
    all(Format.class).forEach(it -> format(it.value()));
    all(Range.class).forEach(this::range);
    all(Size.class).forEach(this::size);
    all(Matches.class).forEach(it -> pattern(it.value()));
    all(KeyedBy.class).forEach(it -> keys(it.value()));
    all(Validation.class).forEach(this::rule);
    if (schema.has("items") && !schema.path(LIST_TYPE).asString("").equals("map")) {
      unkeyedItems((ObjectNode) schema.get("items"));
    }
  }

  /** Distinct, since the compiler puts a component's annotation on its field and on its type. */
  private <A extends Annotation> List<A> all(Class<A> type) {
    return annotated.stream()
        .flatMap(element -> Arrays.stream(element.getAnnotationsByType(type)))
        .distinct()
        .toList();
  }

  private String type() {
    return schema.path("type").asString(schema.has(KnownTypes.INT_OR_STRING) ? "string" : "any");
  }

  private void format(String format) {
    boolean tree = type().equals("any");
    if (format.equals("int-or-string")) {
      at.check(tree, "int-or-string needs a JsonNode, which keeps 80 and \"80\" apart");
      schema.remove(KnownTypes.PRESERVE);
      schema.setAll(KnownTypes.intOrString());
    } else if (format.equals("quantity")) {
      at.check(tree || type().equals("string"), "A quantity needs a String or a JsonNode");
      schema.remove(List.of("type", KnownTypes.PRESERVE));
      schema.setAll(KnownTypes.quantity());
    } else {
      at.check(
          FORMATS.contains(format),
          "The format '%s' is unknown; use quantity, int-or-string or one of %s",
          format,
          FORMATS);
      at.check(
          type().equals("string") && !schema.has("format") && !schema.has("pattern"),
          "@Format(\"%s\") needs a String",
          format);
      schema.put("format", format);
    }
  }

  private void range(Range range) {
    at.check(
        type().equals("integer") || type().equals("number"),
        "@Range needs a number, but the type is %s; use @Size for a length",
        type());
    at.check(
        type().equals("number")
            || (range.min() == Math.rint(range.min()) && range.max() == Math.rint(range.max())),
        "The @Range of an integer needs whole bounds");
    bounds("minimum", range.min(), "maximum", range.max());
  }

  private void size(Size size) {
    String unit =
        switch (type()) {
          case "string" -> "Length";
          case "array" -> "Items";
          default -> {
            at.check(
                schema.has("additionalProperties"),
                "@Size needs a string, a list or a map; use @Range for a number");
            yield "Properties";
          }
        };
    at.check(size.min() >= 0 && size.max() >= 0, "A @Size cannot be negative");
    bounds(
        "min" + unit,
        size.min() == 0 ? Double.NEGATIVE_INFINITY : size.min(),
        "max" + unit,
        size.max() == Integer.MAX_VALUE ? Double.POSITIVE_INFINITY : size.max());
  }

  /** Narrows the bounds that the node may have already. */
  private void bounds(String lower, double min, String upper, double max) {
    double least = Math.max(min, schema.has(lower) ? schema.get(lower).asDouble() : min);
    double greatest = Math.min(max, schema.has(upper) ? schema.get(upper).asDouble() : max);
    at.check(least <= greatest, "No value fits, since %s is above %s; swap them", lower, upper);
    bound(lower, least);
    bound(upper, greatest);
  }

  private void bound(String keyword, double value) {
    if (Double.isFinite(value) && value == Math.rint(value)) {
      schema.put(keyword, (long) value);
    } else if (Double.isFinite(value)) {
      schema.put(keyword, BigDecimal.valueOf(value));
    }
  }

  private void pattern(String pattern) {
    at.check(
        type().equals("string"),
        "@Matches needs a string, but the type is %s; for items, write List<@Matches(...) String>",
        type());
    try {
      Pattern.compile(pattern);
    } catch (PatternSyntaxException e) {
      throw at.failure(
          "The server cannot read the pattern %s (%s); use RE2's syntax, which has no lookaround"
              + " or back-references",
          pattern, e.getDescription());
    }
    (schema.has("pattern") ? schema.withArrayProperty("allOf").addObject() : schema)
        .put("pattern", pattern);
  }

  private void keys(String[] keys) {
    at.check(
        keys.length > 0 && schema.path("items").has("properties"),
        "@KeyedBy needs a list of records, and at least one of their fields");
    ObjectNode items = (ObjectNode) schema.get("items");
    ArrayNode listed = schema.put(LIST_TYPE, "map").putArray(LIST_KEYS);
    for (String key : keys) {
      JsonNode field = items.get("properties").path(key);
      at.check(
          field.path("type").asString("").matches("string|integer|number|boolean"),
          "The key '%s' is no string, number or boolean field of the items; they have %s",
          key,
          items.get("properties").propertyNames());
      listed.add(key);
      if (!field.has("default")
          && items.path("required").valueStream().noneMatch(it -> it.asString().equals(key))) {
        items.withArrayProperty("required").add(key);
      }
    }
  }

  private void rule(Validation validation) {
    at.check(!validation.rule().isBlank(), "A @Validation needs a rule");
    at.check(
        !type().equals("any"), "A @Validation needs a typed value; use ObjectNode or a record");
    at.check(
        validation.message().strip().lines().count() <= 1,
        "The message of a @Validation must be one line");
    at.check(
        validation.rule().strip().lines().count() == 1
            || !(validation.message() + validation.messageExpression()).isBlank(),
        "A rule of several lines needs a message");
    at.check(
        !validation.optionalOldSelf() || OLD_SELF.matcher(validation.rule()).find(),
        "optionalOldSelf needs a rule that names oldSelf");
    ObjectNode rule = schema.withArrayProperty(RULES).addObject().put("rule", validation.rule());
    if (!validation.message().isBlank()) {
      rule.put("message", validation.message());
    }
    if (!validation.messageExpression().isBlank()) {
      rule.put("messageExpression", validation.messageExpression());
    }
    if (validation.optionalOldSelf()) {
      rule.put("optionalOldSelf", true);
    }
  }

  private void unkeyedItems(ObjectNode items) {
    at.check(
        items.findValues(RULES).stream().noneMatch(it -> OLD_SELF.matcher(it.toString()).find()),
        "A rule in the items names oldSelf, but the server cannot pair old items with new ones;"
            + " add @KeyedBy, or move the rule to the list");
    if (schema.path(LIST_TYPE).asString("").equals("set")) {
      // The server compares a set's items as wholes.
      switch (items.path("type").asString("")) {
        case "object" -> items.put("x-kubernetes-map-type", "atomic");
        case "array" -> items.put(LIST_TYPE, "atomic").remove(LIST_KEYS);
        default -> {}
      }
    }
  }
}
