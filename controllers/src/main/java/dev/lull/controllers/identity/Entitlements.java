package dev.lull.controllers.identity;

import dev.lull.Cache;
import java.util.Comparator;
import java.util.List;

/** Which identities a Pod has. Assignments and tokens both follow from this one answer. */
record Entitlements(
    Cache<Identity> identities,
    Cache<IdentityBinding> bindings,
    Cache<IdentityException> exceptions) {

  /** The Pod's identities, each once, in order of name. */
  List<Identity> of(Pod pod) {
    if (pod.spec().hostNetwork() || isExcepted(pod)) {
      return List.of();
    }
    return PodSelection.selecting(pod.metadata(), bindings, IdentityBinding::pods)
        .map(IdentityBinding::identity)
        .distinct()
        .flatMap(key -> identities.get(key).stream())
        .sorted(Comparator.comparing(Identity::name))
        .toList();
  }

  private boolean isExcepted(Pod pod) {
    return PodSelection.selecting(pod.metadata(), exceptions, IdentityException::pods)
        .findAny()
        .isPresent();
  }
}
