package dev.lull.controllers.fleet.bundle;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Source;
import dev.lull.controllers.fleet.api.BundleReference;
import dev.lull.controllers.fleet.api.ClusterResourcePlacement;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.api.PlacementSpec;
import dev.lull.controllers.fleet.api.PlacementStatus;
import dev.lull.controllers.fleet.api.Policy;
import dev.lull.controllers.fleet.api.PullNames;
import dev.lull.controllers.fleet.api.RolloutStatus;
import dev.lull.controllers.fleet.catalog.ReportedApis;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.history.StoredRevisions;
import dev.lull.controllers.fleet.member.Members;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.Member;
import dev.lull.controllers.fleet.store.BundleSecrets;
import dev.lull.controllers.fleet.store.DamagedStateException;
import dev.lull.controllers.fleet.store.StateSecrets;
import dev.lull.controllers.fleet.watch.Signal;
import dev.lull.model.ApiException;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.LabelSelector;
import dev.lull.model.RawObject;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a request comes to, given the hub as it is now.
 *
 * @param live the placement, if it exists
 * @param stored the objects of its bundle; empty if it has none that can be read
 * @param objects those of the new bundle
 * @param specPatch a merge patch for the placement's spec
 */
public record BundleChange(
    String name,
    Optional<RawObject> live,
    List<Item> stored,
    List<Item> objects,
    ObjectNode specPatch) {
  static final Kind PLACEMENT = Source.of(ClusterResourcePlacement.class).kind();

  /**
   * Reads the hub, and members too if the hub lacks a kind. Writes nothing.
   *
   * @throws IllegalArgumentException if the request is wrong
   */
  public static BundleChange of(
      Cluster hub, FleetSettings settings, BundleRequest request, Consumer<String> warnings)
      throws InterruptedException {
    String name = request.name();
    List<MemberCluster> members =
        Signal.synced(
                hub,
                Source.of(Source.of(MemberCluster.class).kind()),
                settings.intervals().connectDeadline())
            .all()
            .stream()
            .map(member -> member.as(MemberCluster.class))
            .sorted(Comparator.comparing(member -> member.metadata().name()))
            .toList();
    checkAgentNamespace(hub, settings.namespace(), members);
    Optional<RawObject> live = hub.getLive(PLACEMENT, Key.of(name));
    checkState(
        live.filter(RawObject::terminating).isEmpty(),
        "The placement %s is being deleted; apply again once it is gone",
        name);
    Optional<PlacementSpec> spec =
        live.map(found -> found.as(ClusterResourcePlacement.class).spec());
    Optional<BundleReference> last = spec.map(PlacementSpec::bundle);
    List<Item> stored = last.map(bundle -> read(hub, settings, name, bundle)).orElse(List.of());

    KindScopes scopes = new KindScopes(request);
    scopes.learnFrom(hub.apis().groupVersions().isEmpty() ? hub.refreshApis() : hub.apis());
    askMembers(hub, settings, members, scopes, warnings);
    scopes.learnFrom(stored);
    String namespace =
        !request.namespace().isEmpty()
            ? request.namespace()
            : last.map(BundleReference::defaultNamespace)
                .filter(it -> !it.isEmpty())
                .orElse("default");
    List<Item> objects = BundleObjects.of(request, namespace, stored, scopes, settings, warnings);
    Set<String> foreign = BundleObjects.foreignNamespaces(objects);
    if (!foreign.isEmpty() && !foreign.equals(BundleObjects.foreignNamespaces(stored))) {
      warnings.accept(
          "The input has no Namespace "
              + String.join(", ", foreign)
              + ", so members must have it already; -n with --create-namespace adds one");
    }
    if (spec.filter(it -> !it.resourceSelectors().isEmpty()).isPresent()) {
      warnings.accept(
          "The placement has resourceSelectors too, and goes on placing what they select");
    }

    ObjectNode patch = Json.object();
    patch
        .putObject("bundle")
        .put("id", objects.equals(stored) ? last.orElseThrow().id() : BundleSecrets.newId())
        .put("defaultNamespace", namespace);
    request
        .members()
        .ifPresent(
            choice -> {
              checkNames(choice, members);
              Optional<Policy> policy = spec.map(PlacementSpec::policy);
              boolean everyone =
                  choice.names().isEmpty() && choice.labels().equals(LabelSelector.EVERYTHING);
              ObjectNode policyPatch =
                  choice.policyPatch(policy.map(Policy::placementType).orElse(Policy.Type.PickAll));
              if (!everyone || policy.filter(it -> !it.required().isEmpty()).isPresent()) {
                patch.set("policy", policyPatch);
              }
            });
    request
        .cascade()
        .ifPresent(cascade -> patch.withObject("/strategy/deleteStrategy").put("cascade", cascade));
    return new BundleChange(name, live, stored, objects, patch);
  }

  /**
   * To kubectl, --namespace is the objects' own; here it would put the bundle out of the agent's
   * sight.
   */
  private static void checkAgentNamespace(
      Cluster hub, String namespace, List<MemberCluster> members) {
    checkArgument(
        members.isEmpty()
            ? isInstalledIn(hub, namespace)
            : members.stream().anyMatch(member -> isJoinedIn(hub, namespace, member)),
        "The namespace %s holds no member's kubeconfig, so it is not known as the agent's. --namespace names the agent's namespace, and -n that of the objects",
        namespace);
  }

  /** Before a member joins, only the usual names tell where the agent is. */
  private static boolean isInstalledIn(Cluster hub, String namespace) {
    return namespace.equals(FleetSettings.DEFAULT_NAMESPACE)
        || Stream.of(Kind.of("v1", "ServiceAccount"), Kind.of("coordination.k8s.io/v1", "Lease"))
            .anyMatch(kind -> hub.getLive(kind, Key.of(namespace, "lull")).isPresent());
  }

  private static boolean isJoinedIn(Cluster hub, String namespace, MemberCluster member) {
    Kind secret = BundleSecrets.source(namespace).kind();
    MemberCluster.SecretReference kubeconfig = member.spec().kubeconfigSecret();
    if (kubeconfig != null) {
      return hub.getLive(secret, Key.of(namespace, kubeconfig.name())).isPresent();
    }
    String name = member.metadata().name();
    return hub.getLive(secret, Key.of(namespace, PullNames.work(name, 0))).isPresent()
        || hub.getLive(Kind.of("v1", "ServiceAccount"), Key.of(namespace, PullNames.account(name)))
            .isPresent();
  }

  /** A misspelled name would clear the member that was meant. */
  private static void checkNames(MemberChoice choice, List<MemberCluster> members) {
    for (String name : choice.names()) {
      checkArgument(
          members.stream().anyMatch(member -> member.metadata().name().equals(name)),
          "No MemberCluster is named %s",
          name);
    }
  }

  private static List<Item> read(
      Cluster hub, FleetSettings settings, String placement, BundleReference bundle) {
    Kind secret = BundleSecrets.source(settings.namespace()).kind();
    try {
      return BundleSecrets.read(
          placement, bundle.id(), name -> hub.getLive(secret, Key.of(settings.namespace(), name)));
    } catch (DamagedStateException replacedByThisApply) {
      return List.of();
    }
  }

  private static void askMembers(
      Cluster hub,
      FleetSettings settings,
      List<MemberCluster> members,
      KindScopes scopes,
      Consumer<String> warnings) {
    for (MemberCluster member : members) {
      if (!scopes.isComplete() && member.spec().pulls()) {
        scopes.learnFrom(ReportedApis.of(hub, settings.namespace(), member));
      }
    }
    for (MemberCluster member : members) {
      if (!scopes.isComplete() && !member.spec().pulls() && Member.of(member).candidate().ready()) {
        String name = member.metadata().name();
        try (Cluster cluster = Members.open(hub, settings, name)) {
          scopes.learnFrom(cluster.refreshApis());
        } catch (ApiException | IllegalArgumentException e) {
          warnings.accept(
              "The member "
                  + name
                  + " could not be asked about kinds that the hub lacks: "
                  + e.getMessage());
          // Whoever cannot reach one member from here rarely reaches the next, and each costs a
          // timeout.
          return;
        }
      }
    }
  }

  /** The id of the bundle that the placement is to name. */
  String id() {
    return specPatch.at("/bundle/id").asString();
  }

  /** Whether the objects differ from those that are stored. */
  boolean isNewBundle() {
    return !objects.equals(stored);
  }

  /** Why members will not get these objects, if they are what an undo has taken back. */
  public Optional<String> undone(Cluster hub, FleetSettings settings) throws InterruptedException {
    if (live.isEmpty() || isNewBundle()) {
      return Optional.empty();
    }
    ClusterResourcePlacement placement = live.get().as(ClusterResourcePlacement.class);
    PlacementStatus status = placement.status();
    RolloutStatus.Undone undo = status.rollout().undone();
    if (undo == null
        || status.rollout().editPending()
        || status.observedGeneration() < placement.metadata().generation()) {
      return Optional.empty();
    }
    String namespace = settings.namespace();
    Cache<RawObject> secrets =
        Signal.synced(hub, StateSecrets.source(namespace), settings.intervals().connectDeadline());
    if (new StoredRevisions(hub, secrets, namespace, placement)
        .haveSameObjects(undo.revision(), status.revision())) {
      return Optional.empty();
    }
    return Optional.of(
        "This input is revision %s of %s, which was %s, so members do not get it. To release it again: lull rollout undo %s --to-revision %s"
            .formatted(
                undo.revision(),
                name,
                undo.automatic() ? "rolled back" : "undone",
                name,
                undo.revision()));
  }

  /** The placement as it is to be, with no more metadata than its name and annotations. */
  public ObjectNode placement() {
    ObjectNode placement =
        Json.object().put("apiVersion", PLACEMENT.apiVersion()).put("kind", PLACEMENT.name());
    placement.putObject("metadata").put("name", name);
    live.map(RawObject::tree)
        .ifPresent(
            tree -> {
              placement.set(
                  "metadata", tree.withObjectProperty("metadata").retain("name", "annotations"));
              placement.set("spec", tree.path("spec"));
            });
    merge(placement.withObjectProperty("spec"), specPatch);
    return placement;
  }

  private static void merge(ObjectNode target, JsonNode patch) {
    patch.forEachEntry(
        (field, value) -> {
          if (value.isNull()) {
            target.remove(field);
          } else if (value.isObject()) {
            merge(target.withObjectProperty(field), value);
          } else {
            target.set(field, value);
          }
        });
  }
}
