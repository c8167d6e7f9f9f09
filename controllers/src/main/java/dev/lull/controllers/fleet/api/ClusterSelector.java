package dev.lull.controllers.fleet.api;

import static java.util.Objects.requireNonNullElse;

import dev.lull.model.LabelSelector;
import java.util.List;

/** Selects the members that match any term; with no terms, all. */
public record ClusterSelector(List<Term> clusterSelectorTerms) {
  public ClusterSelector {
    clusterSelectorTerms = Defaults.list(clusterSelectorTerms);
  }

  /** A member must match both parts. An override's terms have labels only. */
  public record Term(LabelSelector labelSelector, PropertySelector propertySelector) {
    public Term {
      labelSelector = requireNonNullElse(labelSelector, LabelSelector.EVERYTHING);
      propertySelector = Defaults.record(propertySelector, PropertySelector.class);
    }
  }

  /** A member must meet every requirement. */
  public record PropertySelector(List<PropertyRequirement> matchExpressions) {
    public PropertySelector {
      matchExpressions = Defaults.list(matchExpressions);
    }
  }

  /** Compares a property with one quantity. */
  public record PropertyRequirement(String name, Comparison operator, List<String> values) {
    public PropertyRequirement {
      values = Defaults.list(values);
    }

    @Override
    public String toString() {
      return name + " " + operator + " " + String.join(",", values);
    }
  }

  /** How a property must stand to the quantity. */
  public enum Comparison {
    Gt,
    Ge,
    Eq,
    Ne,
    Lt,
    Le
  }
}
