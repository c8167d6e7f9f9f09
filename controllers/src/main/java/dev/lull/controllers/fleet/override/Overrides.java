package dev.lull.controllers.fleet.override;

import dev.lull.controllers.fleet.api.ClusterSelector;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.OverridePolicy;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.ResourcePlacement;
import dev.lull.model.Metadata;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The overrides that bear on one revision, in the order in which they apply. It is stored with the
 * revision, as JSON, and changes only when what a member is sent could.
 */
public record Overrides(List<Source> sources) {
  /** No override. */
  public static final Overrides NONE = new Overrides(List.of());

  /** Picks out the overrides that are for this placement and cover one of its objects. */
  public static Overrides of(
      Placement placement, Collection<? extends OverridePolicy> all, Collection<ObjectId> objects) {
    return new Overrides(
        all.stream()
            .filter(override -> isFor(placement, override))
            .map(Source::of)
            .filter(source -> objects.stream().anyMatch(source::covers))
            // The empty namespace sorts first, so cluster overrides apply first.
            .sorted(Comparator.comparing(Source::namespace).thenComparing(Source::name))
            .toList());
  }

  private static boolean isFor(Placement placement, OverridePolicy override) {
    OverridePolicy.PlacementReference reference = override.placement();
    if (reference == null) {
      return true;
    }
    boolean namespaced = reference.scope() == OverridePolicy.Scope.Namespaced;
    return reference.name().equals(placement.metadata().name())
        && namespaced == placement instanceof ResourcePlacement
        && (!namespaced
            || override.metadata().namespace().equals(placement.metadata().namespace()));
  }

  /**
   * What applies on one member. Members with equal variants can share one rendering.
   *
   * @param labels from {@link MemberCluster#selectorLabels}
   */
  public Variant variantFor(String member, Map<String, String> labels) {
    Variables variables = new Variables(member, labels);
    List<Variant.Step> steps = new ArrayList<>();
    for (Source source : sources) {
      for (OverridePolicy.Rule rule : source.rules()) {
        if (selects(rule.clusterSelector(), labels)) {
          steps.add(Variant.Step.of(source, rule, variables));
        }
      }
    }
    return new Variant(steps);
  }

  private static boolean selects(@Nullable ClusterSelector selector, Map<String, String> labels) {
    return selector != null
        && (selector.clusterSelectorTerms().isEmpty()
            || selector.clusterSelectorTerms().stream()
                .anyMatch(term -> term.labelSelector().matches(labels)));
  }

  /**
   * One override.
   *
   * @param namespace empty for a ClusterResourceOverride
   */
  public record Source(
      String namespace,
      String name,
      List<OverridePolicy.Target> targets,
      List<OverridePolicy.Rule> rules) {

    static Source of(OverridePolicy override) {
      Metadata metadata = override.metadata();
      return new Source(
          metadata.namespace(), metadata.name(), override.targets(), override.rules());
    }

    /** Whether both come from the same override, whatever it said at the time. */
    public boolean isSameOverride(Source other) {
      return namespace.equals(other.namespace) && name.equals(other.name);
    }

    /** The version is left out: the hub decides at which version a namespace's contents go. */
    boolean covers(ObjectId id) {
      return id.namespace().equals(namespace)
          ? names(id.group(), id.kind(), id.name())
          : namespace.isEmpty() && names("", "Namespace", id.namespace());
    }

    private boolean names(String group, String kind, String objectName) {
      return targets.stream()
          .anyMatch(
              target ->
                  target.name().equals(objectName)
                      && target.kind().equals(kind)
                      && target.group().equals(group));
    }

    @Override
    public String toString() {
      return namespace.isEmpty()
          ? "ClusterResourceOverride " + name
          : "ResourceOverride " + namespace + "/" + name;
    }
  }
}
