package dev.lull.model;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * A Kubernetes type at one version.
 *
 * @param group the API group; empty for the core group
 * @param version such as {@code v1}
 * @param name such as {@code Deployment}
 */
public record Kind(String group, String version, String name) {
  /** Refuses an empty version or name. */
  public Kind {
    requireNonNull(group, "group");
    checkArgument(
        !version.isEmpty() && !name.isEmpty(),
        "A kind needs an apiVersion and a name, but has version '%s' and name '%s'",
        version,
        name);
  }

  /** The kind that a manifest spells as {@code apiVersion} and {@code kind}. */
  public static Kind of(String apiVersion, String name) {
    int slash = apiVersion.indexOf('/');
    return new Kind(
        slash < 0 ? "" : apiVersion.substring(0, slash), apiVersion.substring(slash + 1), name);
  }

  /** The group and version as a manifest spells them: {@code v1} or {@code apps/v1}. */
  public String apiVersion() {
    return group.isEmpty() ? version : group + "/" + version;
  }

  // Written out, since a record's own are slow until compiled, and every request needs them.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Kind kind
        && name.equals(kind.name)
        && group.equals(kind.group)
        && version.equals(kind.version);
  }

  @Override
  public int hashCode() {
    return (group.hashCode() * 31 + version.hashCode()) * 31 + name.hashCode();
  }

  @Override
  public String toString() {
    return apiVersion() + " " + name;
  }
}
