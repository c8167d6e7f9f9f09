package dev.lull.controllers.fleet.kinds;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.primitives.Ints;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * What Helm's annotations say about when an object is written.
 *
 * @param events such as {@code pre-install}
 * @param weight lower ones go first
 * @param runs whether it is a Job or Pod, which runs to an end
 */
public record HelmHook(Set<String> events, int weight, boolean runs) {
  /** The hook that an object is, if it is one. */
  public static Optional<HelmHook> of(JsonNode object) {
    JsonNode annotations = object.path("metadata").path("annotations");
    String names = Ascii.toLowerCase(annotations.path("helm.sh/hook").asString(""));
    Set<String> events =
        ImmutableSortedSet.copyOf(Splitter.on(',').trimResults().omitEmptyStrings().split(names));
    // Helm 2 wrote these first, as Lull does with any CRD.
    if (events.isEmpty() || events.contains("crd-install")) {
      return Optional.empty();
    }
    String weight = annotations.path("helm.sh/hook-weight").asString("").strip();
    return Optional.of(
        new HelmHook(
            events,
            requireNonNullElse(Ints.tryParse(weight.replaceFirst("^\\+", "")), 0),
            Set.of("Job", "Pod").contains(Kinds.builtInName(object))));
  }

  /** Whether a chart asks that an object, hook or not, outlast its release. */
  public static boolean isKept(JsonNode object) {
    JsonNode policy = object.path("metadata").path("annotations").path("helm.sh/resource-policy");
    return Ascii.equalsIgnoreCase(policy.asString("").strip(), "keep");
  }

  /**
   * Whether Helm has installed a live object. A chart that is only rendered lacks this annotation.
   */
  public static boolean isInstalled(JsonNode live) {
    return live.path("metadata").path("annotations").has("meta.helm.sh/release-name");
  }

  /** Whether it is for this operation, {@code install} or {@code upgrade}. */
  public boolean isFor(String operation) {
    return precedes(operation) || events.contains("post-" + operation);
  }

  /** Whether it goes before the other objects in this operation. */
  public boolean precedes(String operation) {
    return events.contains("pre-" + operation);
  }
}
