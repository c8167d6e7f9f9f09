package dev.lull.controllers.identity;

import dev.lull.Cache;
import dev.lull.Source;
import dev.lull.model.ApiKind;
import dev.lull.model.Key;
import dev.lull.model.LabelSelector;
import dev.lull.model.Metadata;
import java.util.List;

/** Gives an Identity to the Pods that a selector matches. */
@ApiKind(group = PodIdentity.GROUP, version = "v1")
record IdentityBinding(Metadata metadata, Spec spec) {
  private static final String BY_IDENTITY = "identity";

  static final Source<IdentityBinding> SOURCE =
      PodSelection.indexed(Source.of(IdentityBinding.class), IdentityBinding::pods)
          .indexedBy(BY_IDENTITY, binding -> List.of(binding.identity().toString()));

  record Spec(String identity, LabelSelector podSelector) {}

  /** The bindings that name an Identity, in a cache of {@link #SOURCE}. */
  static <U> List<U> naming(Key identity, Cache<U> bindings) {
    return bindings.byIndex(BY_IDENTITY, identity.toString());
  }

  Key identity() {
    return Key.of(metadata.namespace(), spec.identity());
  }

  PodSelection pods() {
    return new PodSelection(metadata.namespace(), spec.podSelector());
  }
}
