package dev.lull.agent.membership;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Longs;
import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.credential.Credential;
import dev.lull.model.RawObject;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;

/**
 * What to give the agent. Each part that is absent stays as an earlier join left it.
 *
 * @param namespaces an empty set for the whole cluster
 */
public record Grant(Optional<Set<String>> namespaces, Optional<Duration> tokenLifetime) {
  /** Refuses what could not be granted. */
  public Grant {
    for (String namespace : namespaces.orElse(Set.of())) {
      checkArgument(
          namespace.matches("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?"),
          "'%s' is not the name of a namespace",
          namespace);
      checkArgument(
          !namespace.startsWith("kube-"),
          "%s is Kubernetes' own, and rights there reach beyond it; leave it out of --namespaces",
          namespace);
    }
    checkArgument(
        tokenLifetime.map(Credential::isLifetime).orElse(true),
        "--token-lifetime must be from 10m to 720h");
  }

  static final Grant NONE = new Grant(Optional.empty(), Optional.empty());

  private static final String NAMESPACES = FleetApi.GROUP + "/namespaces";
  private static final String LIFETIME = FleetApi.GROUP + "/token-lifetime-seconds";

  static Grant of(Credential credential) {
    return new Grant(Optional.of(credential.scope().namespaces()), credential.lifetime());
  }

  /** What {@link #notes} wrote on an object. */
  static Grant notedOn(RawObject object) {
    JsonNode notes = object.tree().at("/metadata/annotations");
    return new Grant(
        notes
            .optional(NAMESPACES)
            .map(
                list ->
                    Set.copyOf(Splitter.on(',').omitEmptyStrings().splitToList(list.asString("")))),
        Optional.ofNullable(Longs.tryParse(notes.path(LIFETIME).asString("")))
            .map(Duration::ofSeconds)
            .filter(Credential::isLifetime));
  }

  /** As annotations, for a later join to find. */
  Map<String, String> notes() {
    return ImmutableMap.of(
        NAMESPACES, String.join(",", new TreeSet<>(namespacesOrAll())),
        LIFETIME, String.valueOf(lifetimeOrDefault().toSeconds()));
  }

  /** With each absent part taken from an earlier join's. */
  Grant orElse(Grant earlier) {
    return new Grant(namespaces.or(earlier::namespaces), tokenLifetime.or(earlier::tokenLifetime));
  }

  Set<String> namespacesOrAll() {
    return namespaces.orElse(Set.of());
  }

  Duration lifetimeOrDefault() {
    return tokenLifetime.orElse(Credential.DEFAULT_LIFETIME);
  }
}
