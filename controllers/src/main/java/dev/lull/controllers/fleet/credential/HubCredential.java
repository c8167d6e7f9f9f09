package dev.lull.controllers.fleet.credential;

import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.model.MemberScope;
import dev.lull.model.Key;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The Secret on a pulling member that leads to the hub. This is a stored format: that of a {@link
 * Credential}, with two more annotations that say whose {@link HubAccount} it holds a token of.
 */
public final class HubCredential {
  /** The Secret's name, in the namespace of the member's agent. */
  public static final String SECRET = "hub-kubeconfig";

  /** The annotation with the member's name on the hub. */
  public static final String MEMBER = FleetApi.GROUP + "/member";

  private static final String HUB_NAMESPACE = FleetApi.GROUP + "/hub-namespace";

  private HubCredential() {}

  /** The account that a Secret names; empty if it names no member. */
  public static Optional<HubAccount> accountIn(JsonNode secret) {
    JsonNode notes = secret.at("/metadata/annotations");
    return Optional.of(notes.path(MEMBER).asString(""))
        .filter(member -> !member.isEmpty())
        .map(
            member ->
                new HubAccount(
                    notes.path(HUB_NAMESPACE).asString(FleetSettings.DEFAULT_NAMESPACE), member));
  }

  /**
   * The whole Secret.
   *
   * @param namespace that of the member's agent
   * @param scope where that agent has rights on the member
   * @param kubeconfig holds a token that is valid for {@code validity}
   */
  public static ObjectNode manifest(
      String namespace,
      HubAccount account,
      MemberScope scope,
      String kubeconfig,
      Duration lifetime,
      Validity validity) {
    ObjectNode content =
        new Credential(
                new Account(account.key().name()),
                scope,
                kubeconfig,
                Optional.of(lifetime),
                validity,
                List.of())
            .patch();
    ObjectNode notes = content.withObject("/metadata/annotations");
    // An apply would not remove what another field manager has written, so these are set to empty.
    if (!scope.isLimited()) {
      notes.put(Credential.NAMESPACES, "").put(Credential.GROUPS, "");
    }
    notes.put(MEMBER, account.member()).put(HUB_NAMESPACE, account.namespace());
    return Manifests.of(Manifests.SECRET, Key.of(namespace, SECRET), content);
  }
}
