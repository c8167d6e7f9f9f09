package dev.lull.controllers.fleet.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.lull.model.LabelSelector;
import dev.lull.model.Metadata;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Makes placed objects differ between members. */
public sealed interface OverridePolicy permits ClusterResourceOverride, ResourceOverride {
  /** The namespace is empty for a ClusterResourceOverride. */
  Metadata metadata();

  CommonSpec spec();

  /** The objects that it changes. */
  List<Target> targets();

  /** The one placement that it is for; null if it is for any. */
  default @Nullable PlacementReference placement() {
    return spec().placement();
  }

  /** Its rules, in the order in which they apply. */
  default List<Rule> rules() {
    return spec().policy().overrideRules();
  }

  /** The fields that both kinds spell alike. */
  interface CommonSpec {
    @Nullable PlacementReference placement();

    Rules policy();
  }

  /**
   * Selects objects of one kind, by name or by labels. A ResourceOverride's are in its own
   * namespace.
   *
   * @param namespace only in a ClusterResourceOverride; otherwise empty
   */
  record Target(
      String group,
      String version,
      String kind,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) String name,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) String namespace,
      @Nullable LabelSelector labelSelector) {
    public Target {
      group = Defaults.text(group);
      name = Defaults.text(name);
      namespace = Defaults.text(namespace);
    }
  }

  /** Names a placement. A namespaced one is in the override's namespace. */
  record PlacementReference(String name, Scope scope) {
    public PlacementReference {
      scope = requireNonNullElse(scope, Scope.Cluster);
    }
  }

  /** Which of the two kinds a placement has. */
  enum Scope {
    Cluster,
    Namespaced
  }

  /** The field {@code spec.policy}. */
  record Rules(List<Rule> overrideRules) {
    public Rules {
      overrideRules = Defaults.list(overrideRules);
    }
  }

  /**
   * What to do on some members.
   *
   * @param clusterSelector null selects no member
   */
  record Rule(
      @Nullable ClusterSelector clusterSelector,
      Type overrideType,
      List<Patch> jsonPatchOverrides) {
    public Rule {
      overrideType = requireNonNullElse(overrideType, Type.JSONPatch);
      jsonPatchOverrides = Defaults.list(jsonPatchOverrides);
    }
  }

  /** Delete withholds the object from the member. */
  enum Type {
    JSONPatch,
    Delete
  }

  /** One operation of a JSON Patch: {@code add}, {@code remove} or {@code replace}. */
  record Patch(String op, String path, @Nullable JsonNode value) {}
}
