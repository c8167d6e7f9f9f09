package dev.lull.model;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A Kubernetes label selector, usable as a field of a record type. An empty one matches all. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record LabelSelector(Map<String, String> matchLabels, List<Requirement> matchExpressions) {
  /** Matches every object. */
  public static final LabelSelector EVERYTHING = new LabelSelector(Map.of(), List.of());

  /** Turns what JSON left out into empty values. */
  public LabelSelector {
    matchLabels = matchLabels == null ? Map.of() : ImmutableMap.copyOf(new TreeMap<>(matchLabels));
    matchExpressions = matchExpressions == null ? List.of() : List.copyOf(matchExpressions);
  }

  /** Matches objects whose label has this value. */
  public static LabelSelector of(String label, String value) {
    return new LabelSelector(Map.of(label, value), List.of());
  }

  /** Matches objects that have this label, with any value. */
  public static LabelSelector having(String label) {
    return new LabelSelector(Map.of(), List.of(new Requirement(label, "Exists", List.of())));
  }

  /** Whether the labels meet every requirement. */
  public boolean matches(Map<String, String> labels) {
    return labels.entrySet().containsAll(matchLabels.entrySet())
        && matchExpressions.stream().allMatch(requirement -> requirement.matches(labels));
  }

  /** The selector as kubectl and the API server spell it. */
  @Override
  public String toString() {
    return Stream.concat(matchLabels.entrySet().stream(), matchExpressions.stream())
        .map(Object::toString)
        .collect(Collectors.joining(","));
  }

  /**
   * An entry of {@code matchExpressions}.
   *
   * @param operator {@code In}, {@code NotIn}, {@code Exists} or {@code DoesNotExist}
   */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record Requirement(String key, String operator, List<String> values) {
    private static final List<String> OPERATORS = List.of("In", "NotIn", "Exists", "DoesNotExist");

    /** Refuses an unknown operator. */
    public Requirement {
      checkArgument(
          OPERATORS.contains(Strings.nullToEmpty(operator)),
          "The label operator '%s' is not one of %s",
          operator,
          OPERATORS);
      values = values == null ? List.of() : List.copyOf(values);
    }

    private boolean matches(Map<String, String> labels) {
      String value = labels.get(key);
      return switch (operator) {
        case "In" -> value != null && values.contains(value);
        case "NotIn" -> value == null || !values.contains(value);
        case "Exists" -> value != null;
        default -> value == null;
      };
    }

    @Override
    public String toString() {
      return switch (operator) {
        case "In" -> key + " in (" + String.join(",", values) + ")";
        case "NotIn" -> key + " notin (" + String.join(",", values) + ")";
        case "Exists" -> key;
        default -> "!" + key;
      };
    }
  }
}
