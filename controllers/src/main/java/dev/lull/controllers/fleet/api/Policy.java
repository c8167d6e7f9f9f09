package dev.lull.controllers.fleet.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.lull.model.LabelSelector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which members a placement goes to.
 *
 * @param clusterNames for PickFixed
 * @param numberOfClusters for PickN; otherwise 0
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Policy(
    Type placementType,
    List<String> clusterNames,
    int numberOfClusters,
    Affinity affinity,
    List<Spread> topologySpreadConstraints,
    List<Toleration> tolerations) {
  public Policy {
    placementType = requireNonNullElse(placementType, Type.PickAll);
    clusterNames = Defaults.list(clusterNames);
    affinity = Defaults.record(affinity, Affinity.class);
    topologySpreadConstraints = Defaults.list(topologySpreadConstraints);
    tolerations = Defaults.list(tolerations);
  }

  /** A member must match one of these, if there are any. */
  public List<ClusterSelector.Term> required() {
    return affinity
        .clusterAffinity()
        .requiredDuringSchedulingIgnoredDuringExecution()
        .clusterSelectorTerms();
  }

  /** These score the members. */
  public List<Preferred> preferred() {
    return affinity.clusterAffinity().preferredDuringSchedulingIgnoredDuringExecution();
  }

  /** How members are picked. */
  public enum Type {
    PickAll,
    PickN,
    PickFixed
  }

  /** Holds the one sort of affinity that there is. */
  public record Affinity(ClusterAffinity clusterAffinity) {
    public Affinity {
      clusterAffinity = Defaults.record(clusterAffinity, ClusterAffinity.class);
    }
  }

  /** What a member must be, and what it had better be. */
  public record ClusterAffinity(
      ClusterSelector requiredDuringSchedulingIgnoredDuringExecution,
      List<Preferred> preferredDuringSchedulingIgnoredDuringExecution) {
    public ClusterAffinity {
      requiredDuringSchedulingIgnoredDuringExecution =
          Defaults.record(requiredDuringSchedulingIgnoredDuringExecution, ClusterSelector.class);
      preferredDuringSchedulingIgnoredDuringExecution =
          Defaults.list(preferredDuringSchedulingIgnoredDuringExecution);
    }
  }

  /** Adds up to {@code weight} to the score of the members that match. */
  public record Preferred(int weight, Preference preference) {
    public Preferred {
      preference = Defaults.record(preference, Preference.class);
    }
  }

  /** Which members get a weight, and what share of it. */
  public record Preference(LabelSelector labelSelector, @Nullable Sorter propertySorter) {
    public Preference {
      labelSelector = requireNonNullElse(labelSelector, LabelSelector.EVERYTHING);
    }
  }

  /** Shares out a weight by a property's value. */
  public record Sorter(String name, SortOrder sortOrder) {
    public Sorter {
      sortOrder = requireNonNullElse(sortOrder, SortOrder.Descending);
    }
  }

  /** Descending favours the greatest value. */
  public enum SortOrder {
    Descending,
    Ascending
  }

  /** Spreads the picks over the values of a label. */
  public record Spread(String topologyKey, Integer maxSkew, Unsatisfiable whenUnsatisfiable) {
    public Spread {
      maxSkew = requireNonNullElse(maxSkew, 1);
      whenUnsatisfiable = requireNonNullElse(whenUnsatisfiable, Unsatisfiable.DoNotSchedule);
    }
  }

  /** What becomes of a pick that would break a spread. */
  public enum Unsatisfiable {
    DoNotSchedule,
    ScheduleAnyway
  }

  /** Lets a placement onto tainted members. An empty key or effect stands for any. */
  public record Toleration(String key, Operator operator, String value, String effect) {
    public Toleration {
      key = Defaults.text(key);
      operator = requireNonNullElse(operator, Operator.Equal);
      value = Defaults.text(value);
      effect = Defaults.text(effect);
    }

    /** Whether this covers the taint. */
    public boolean tolerates(MemberCluster.Taint taint) {
      return (effect.isEmpty() || effect.equals(taint.effect()))
          && (key.isEmpty() || key.equals(taint.key()))
          && (operator == Operator.Exists || value.equals(taint.value()));
    }

    /** Whether the taint's value matters. */
    public enum Operator {
      Equal,
      Exists
    }
  }
}
