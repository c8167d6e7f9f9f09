package dev.lull.controllers.fleet.override;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.collect.ImmutableSortedSet;
import dev.lull.controllers.fleet.api.ClusterSelector;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.OverridePolicy;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.ResourcePlacement;
import dev.lull.controllers.fleet.kinds.ApplyOrder;
import dev.lull.controllers.fleet.kinds.Kinds;
import dev.lull.model.LabelSelector;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The overrides that bear on one revision, in the order in which they apply. It is stored with the
 * revision, as JSON, and changes only when what a member is sent could.
 */
public record Overrides(List<Source> sources) {
  /** No override. */
  public static final Overrides NONE = new Overrides(List.of());

  private static final Set<String> POLICY_KINDS = Set.of("LimitRange", "EgressFirewall");
  private static final Set<String> POLICY_GROUPS =
      Set.of(Kinds.RBAC_GROUP, "security.istio.io", "policy.linkerd.io");

  // The empty namespace sorts first, so cluster overrides apply first.
  private static final Comparator<Source> ORDER =
      Comparator.comparing(Source::namespace).thenComparing(Source::name);

  /**
   * Picks out the overrides that are for this placement and cover one of its objects.
   *
   * @param labels gives those of an object; asked only where an override selects its kind by label
   */
  public static Overrides of(
      Placement placement,
      Collection<? extends OverridePolicy> all,
      Collection<ObjectId> objects,
      Function<ObjectId, Map<String, String>> labels) {
    return new Overrides(
        all.stream()
            .filter(override -> isFor(placement, override))
            .map(override -> Source.of(override, targets(placement, override), objects, labels))
            .filter(source -> objects.stream().anyMatch(source::covers))
            .sorted(ORDER)
            .toList());
  }

  /**
   * A tenant's override passes over the policies that a cluster placement brings. If it failed on
   * them instead, it would keep them from new members.
   */
  private static List<OverridePolicy.Target> targets(Placement placement, OverridePolicy override) {
    return override.metadata().namespace().isEmpty() || placement instanceof ResourcePlacement
        ? override.targets()
        : override.targets().stream().filter(target -> !selectsPolicies(target)).toList();
  }

  /** Whether a target is of a kind that confines a namespace. Most say so in their names. */
  public static boolean selectsPolicies(OverridePolicy.Target target) {
    return target.kind().endsWith("Policy")
        || target.kind().endsWith("Quota")
        || POLICY_KINDS.contains(target.kind())
        || POLICY_GROUPS.contains(target.group());
  }

  /** With this override, in place of any earlier state of it. */
  public Overrides with(Source source) {
    return new Overrides(
        Stream.concat(
                sources.stream().filter(each -> !source.isSameOverride(each)), Stream.of(source))
            .sorted(ORDER)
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
   * @param labelled the objects that its label selectors found
   */
  public record Source(
      String namespace,
      String name,
      List<OverridePolicy.Target> targets,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) Set<ObjectId> labelled,
      List<OverridePolicy.Rule> rules) {

    /** Sorts the objects, in an order that ignores their API versions. */
    public Source {
      labelled =
          ImmutableSortedSet.copyOf(ApplyOrder.APPLY, requireNonNullElse(labelled, Set.of()));
    }

    static Source of(
        OverridePolicy override,
        List<OverridePolicy.Target> targets,
        Collection<ObjectId> objects,
        Function<ObjectId, Map<String, String>> labels) {
      String home = override.metadata().namespace();
      Set<ObjectId> labelled = new HashSet<>();
      for (OverridePolicy.Target target : targets) {
        LabelSelector selector = target.labelSelector();
        String within = home.isEmpty() ? target.namespace() : home;
        if (selector != null) {
          objects.stream()
              .filter(
                  id -> isOfKind(target, id) && (within.isEmpty() || within.equals(id.namespace())))
              .filter(id -> selector.matches(labels.apply(id)))
              .forEach(labelled::add);
        }
      }
      return new Source(home, override.metadata().name(), targets, labelled, override.rules());
    }

    private static boolean isOfKind(OverridePolicy.Target target, ObjectId id) {
      return target.kind().equals(id.kind()) && target.group().equals(id.group());
    }

    /** Whether both come from the same override, whatever it said at the time. */
    public boolean isSameOverride(Source other) {
      return namespace.equals(other.namespace) && name.equals(other.name);
    }

    /** The version is left out: the hub decides at which version a namespace's contents go. */
    public boolean covers(ObjectId id) {
      return namespace.isEmpty()
          ? selects(id)
              || (!id.namespace().isEmpty()
                  && selects(new ObjectId("", "v1", "Namespace", "", id.namespace())))
          : namespace.equals(id.namespace()) && selects(id);
    }

    private boolean selects(ObjectId id) {
      return labelled.contains(id)
          || targets.stream()
              .anyMatch(
                  target ->
                      target.name().equals(id.name())
                          && isOfKind(target, id)
                          && (!namespace.isEmpty() || target.namespace().equals(id.namespace())));
    }

    @Override
    public String toString() {
      return namespace.isEmpty()
          ? "ClusterResourceOverride " + name
          : "ResourceOverride " + namespace + "/" + name;
    }
  }
}
