package dev.lull.agent.membership;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.ApplyOption;
import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Source;
import dev.lull.agent.hub.Hub;
import dev.lull.agent.hub.Observer;
import dev.lull.agent.view.FleetView;
import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.credential.Credential;
import dev.lull.controllers.fleet.credential.HubAccount;
import dev.lull.controllers.fleet.credential.Manifests;
import dev.lull.controllers.fleet.store.HubId;
import dev.lull.model.ApiException;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A member's MemberCluster on the hub, in either mode, and where its other objects are. */
public final class Registration {
  private static final String LABEL_WORD = "[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?";
  private static final String NOTES = "/metadata/annotations";
  private static final String MEMBER_NAMESPACE = FleetApi.GROUP + "/member-namespace";

  private final Hub hub;
  private final FleetSettings settings;
  private final String name;
  private final MemberAgent agent;

  /**
   * For the member of this name, which need not exist.
   *
   * @param memberNamespace that of its own agent; if absent, as in its last join, or the usual one
   */
  public Registration(
      Hub hub, FleetSettings settings, String name, Optional<String> memberNamespace) {
    checkArgument(
        name.matches("[a-z0-9]([-a-z0-9.]*[a-z0-9])?"),
        "A member's name must be lower-case letters, digits, inner dots and hyphens, not '%s'",
        name);
    this.hub = hub;
    this.settings = settings;
    this.name = name;
    Optional<String> earlier =
        stored(hub, name)
            .flatMap(found -> found.tree().at(NOTES).optional(MEMBER_NAMESPACE))
            .map(JsonNode::asString);
    checkArgument(
        earlier.isEmpty() || memberNamespace.isEmpty() || earlier.equals(memberNamespace),
        "The agent of %s is in the namespace %s; to move it, leave and join again",
        name,
        earlier.orElse(""));
    // Not the configured id, which join is not told.
    String hubId = HubId.read(hub.cluster(), FleetSettings.defaults(settings.namespace()));
    this.agent =
        new MemberAgent(
            memberNamespace.or(() -> earlier).orElse(FleetSettings.DEFAULT_NAMESPACE),
            name,
            hubId + "/" + settings.namespace());
  }

  Hub hub() {
    return hub;
  }

  FleetSettings settings() {
    return settings;
  }

  String name() {
    return name;
  }

  /** The member's own agent, which it has only while it pulls. */
  MemberAgent agent() {
    return agent;
  }

  /** That agent's account on the hub. */
  HubAccount account() {
    return new HubAccount(settings.namespace(), name);
  }

  /** What the last join with {@code --pull} granted. The member's own word counts first. */
  Grant pullGrant(Optional<Cluster> member) {
    return member
        .flatMap(agent::find)
        .or(() -> stored(hub, name))
        .map(Grant::notedOn)
        .orElse(Grant.NONE);
  }

  private static Optional<RawObject> stored(Hub hub, String name) {
    return hub.cluster().getLive(Manifests.MEMBER, Key.of(name));
  }

  Optional<MemberCluster> find() {
    return hub.cluster().getLive(MemberCluster.class, Key.of(name));
  }

  /** Whether it pulls, or a join or leave that was interrupted has left its account. */
  boolean hasPulled() {
    return pulls() || account().find(hub.cluster()).isPresent();
  }

  /** Whether it is a member that pulls. */
  public boolean pulls() {
    return find().filter(member -> member.spec().pulls()).isPresent();
  }

  /** Refuses what the hub would, but only after the member had been written to. */
  void checkJoinable(Map<String, String> labels) {
    checkArgument(
        name.length() <= 63, "A member's name must be 1 to 63 characters, not '%s'", name);
    labels.forEach(Registration::checkLabel);
  }

  void ensureNamespace() {
    Key namespace = Key.of(settings.namespace());
    if (hub.cluster().getLive(HubId.NAMESPACE, namespace).isEmpty()) {
      hub.cluster().apply(Manifests.of(HubId.NAMESPACE, namespace));
    }
  }

  /** Stores the MemberCluster of a member whose kubeconfig is in this Secret. */
  void storePushed(Map<String, String> labels, Key secret) {
    ObjectNode fields = Json.object();
    ObjectNode spec = fields.putObject("spec");
    spec.putObject("kubeconfigSecret").put("name", secret.name()).put("key", Credential.ENTRY);
    // Push is the default, and the CRD of an earlier release has no mode.
    if (find().filter(member -> member.spec().pulls()).isPresent()) {
      spec.put("mode", "Push");
      Grant.NONE
          .notes()
          .keySet()
          .forEach(fields.withObject(NOTES).putNull(MEMBER_NAMESPACE)::putNull);
    }
    store(labels, fields);
  }

  /**
   * Stores the MemberCluster of a member that pulls, with what a later join or leave needs. On its
   * ServiceAccount that would be lost by a revocation, and the next join would grant everything.
   */
  void storePulling(Map<String, String> labels, Grant grant) {
    ObjectNode fields = Json.object();
    fields.putObject("spec").put("mode", "Pull").putNull("kubeconfigSecret");
    grant.notes().forEach(fields.withObject(NOTES).put(MEMBER_NAMESPACE, agent.namespace())::put);
    store(labels, fields);
  }

  private void store(Map<String, String> labels, ObjectNode fields) {
    labels.forEach((key, value) -> fields.withObject("/metadata/labels").put(key, value));
    Key key = Key.of(name);
    for (int attempt = 1; ; attempt++) {
      try {
        merge(Manifests.MEMBER, key, stored(hub, name), fields);
        return;
      } catch (ApiException e) {
        // The agent writes its status.
        if (e.code() != 409 || attempt == Joining.ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  void delete() {
    Manifests.delete(hub.cluster(), Manifests.MEMBER, Key.of(name));
  }

  /** A patch, not an apply, so that what others or an earlier join have put there stays. */
  @CanIgnoreReturnValue
  ObjectNode merge(Kind kind, Key key, Optional<RawObject> existing, ObjectNode patch) {
    return existing.isPresent()
        ? hub.cluster().patch(existing.get(), patch).tree()
        : hub.cluster().apply(Manifests.of(kind, key, patch), ApplyOption.CREATE_ONLY);
  }

  /** Waits until an agent has connected to the member, and returns it as it then is. */
  public FleetView.Member awaitReady(Duration limit) throws InterruptedException {
    Observer observer = new Observer(hub.cluster());
    Cache<MemberCluster> members = observer.watch(Source.of(MemberCluster.class));
    Supplier<FleetView.Member> member =
        () ->
            members
                .get(Key.of(name))
                .map(FleetView::member)
                .orElseThrow(() -> new IllegalStateException("MemberCluster " + name + " is gone"));
    checkState(
        observer.await(limit, () -> member.get().ready()),
        "%s is stored, but is not Ready after %s s: %s",
        name,
        limit.toSeconds(),
        member.get().cause());
    return member.get();
  }

  private static void checkLabel(String key, String value) {
    checkArgument(
        key.matches("([a-z0-9][-a-z0-9.]{0,252}/)?" + LABEL_WORD)
            && (value.isEmpty() || value.matches(LABEL_WORD)),
        "'%s=%s' is not a label: each side takes up to 63 letters and digits, with '-', '_' or '.' between them",
        key,
        value);
  }

  /** Refuses a cluster that the hub's agent would refuse. */
  void checkIdentity(Cluster member) throws InterruptedException {
    String hubId = HubId.clusterId(hub.cluster());
    String memberId = HubId.clusterId(member);
    checkArgument(!memberId.equals(hubId), "The member's kubeconfig points at the hub itself");
    for (MemberCluster other : hub.members()) {
      String otherName = other.metadata().name();
      String otherId = other.status().clusterId();
      if (otherName.equals(name)) {
        checkState(
            otherId.isEmpty() || otherId.equals(memberId),
            "The member %s is another cluster; run 'leave %s' first, or choose another name",
            name,
            name);
      } else {
        checkState(!otherId.equals(memberId), "This cluster has already joined as %s", otherName);
      }
    }
  }
}
