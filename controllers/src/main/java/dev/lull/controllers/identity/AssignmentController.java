package dev.lull.controllers.identity;

import static java.util.Objects.requireNonNull;

import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Outcome;
import dev.lull.Source;
import dev.lull.model.Change;
import dev.lull.model.Key;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps one AssignedIdentity for each Pod and identity. The unit of work is one Pod. */
final class AssignmentController implements Controller<Pod> {
  private static final String BY_POD = "pod";

  private @Nullable Cache<AssignedIdentity> assigned;

  @Override
  public void declare(Declaration<Pod> declaration) {
    declaration.name("identity-assignments");
    // No right to Pods' status: with it, one could give a Pod another Pod's address and identity.
    declaration.withoutStatus();
    Cache<Pod> pods = declaration.reconciles(Pod.SOURCE);
    Cache<IdentityBinding> bindings =
        declaration
            .watches(IdentityBinding.SOURCE, binding -> binding.pods().keysIn(pods))
            .filter(Change::generationChanged);
    declaration
        .watches(IdentityException.SOURCE, exception -> exception.pods().keysIn(pods))
        .filter(Change::generationChanged);
    declaration
        .watches(
            Source.of(Identity.class),
            identity ->
                IdentityBinding.naming(identity.key(), bindings).stream()
                    .flatMap(binding -> binding.pods().keysIn(pods).stream())
                    .toList())
        .filter(Change::generationChanged);
    // Indexed by the Pod that each names, not by owner, so forged and orphaned ones are found too.
    assigned =
        declaration
            .watches(
                Source.of(AssignedIdentity.class)
                    .indexedBy(BY_POD, each -> List.of(each.pod().toString())),
                each -> List.of(each.pod()))
            .writable();
  }

  @Override
  public Outcome reconcile(Pod pod, Context<Pod> context) {
    Entitlements entitlements =
        new Entitlements(
            context.cache(Identity.class),
            context.cache(IdentityBinding.class),
            context.cache(IdentityException.class));
    Map<String, AssignedIdentity> unwanted = new HashMap<>();
    assignedTo(context.key()).forEach(each -> unwanted.put(each.name(), each));

    for (Identity identity : entitlements.of(pod)) {
      AssignedIdentity wanted = AssignedIdentity.of(pod, identity.name());
      boolean isNew = unwanted.remove(wanted.name()) == null;
      // The garbage collector may be removing a departing Pod's records; do not put them back.
      if (isNew && context.object().terminating()) {
        continue;
      }
      context.adopt(wanted); // A forged one is overwritten.
      if (isNew) {
        context.event("IdentityAssigned", "Assigned the identity " + identity.name());
      }
    }
    for (AssignedIdentity each : unwanted.values()) {
      context.delete(each);
      String identity = each.spec().identity();
      if (each.name().equals(AssignedIdentity.of(pod, identity).name())) {
        context.event("IdentityRemoved", "Removed the identity " + identity);
      }
    }
    return Outcome.done();
  }

  @Override
  public Outcome gone(Key pod, Cluster cluster) {
    assignedTo(pod).forEach(cluster::delete);
    return Outcome.done();
  }

  private List<AssignedIdentity> assignedTo(Key pod) {
    return requireNonNull(assigned).byIndex(BY_POD, pod.toString());
  }
}
