package dev.lull.controllers.fleet.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.lull.model.Kind;
import dev.lull.model.LabelSelector;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Selects hub objects of one kind: by name, by labels, or with neither all of them.
 *
 * @param name empty if it selects by labels, or all
 * @param selectionScope matters only if the kind is Namespace
 */
public record ResourceSelector(
    String group,
    String version,
    String kind,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) String name,
    @Nullable LabelSelector labelSelector,
    Scope selectionScope) {
  public ResourceSelector {
    group = Defaults.text(group);
    // A manifest from KubeFleet names that project's envelopes in its selectors.
    if (group.equals("placement.kubernetes-fleet.io")
        && FleetApi.isEnvelope(FleetApi.GROUP, kind)) {
      group = FleetApi.GROUP;
      version = FleetApi.VERSION;
    }
    name = Defaults.text(name);
    selectionScope = requireNonNullElse(selectionScope, Scope.NamespaceWithResources);
  }

  /** The selected kind. */
  public Kind type() {
    return new Kind(group, version, kind);
  }

  /** Whether the selected kind is Namespace. */
  public boolean selectsNamespaces() {
    return group.isEmpty() && kind.equals("Namespace");
  }

  /** Whether an object of the selected kind is selected. */
  public boolean matches(String objectName, Map<String, String> labels) {
    return (name.isEmpty() || name.equals(objectName))
        && (labelSelector == null || labelSelector.matches(labels));
  }

  @Override
  public String toString() {
    return type()
        + (name.isEmpty() ? "" : " " + name)
        + (labelSelector == null ? "" : " with labels " + labelSelector);
  }

  /** What comes with a selected Namespace. */
  public enum Scope {
    /** Everything inside it. */
    NamespaceWithResources,
    /** Nothing. */
    NamespaceOnly,
    /** What the placement's other selectors select inside it. */
    NamespaceWithResourceSelectors
  }
}
