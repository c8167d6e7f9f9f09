package dev.lull.controllers.identity;

import dev.lull.Source;
import dev.lull.model.ApiKind;
import dev.lull.model.LabelSelector;
import dev.lull.model.Metadata;

/** Keeps every Identity from the Pods that a selector matches. */
@ApiKind(group = PodIdentity.GROUP, version = "v1")
record IdentityException(Metadata metadata, Spec spec) {
  static final Source<IdentityException> SOURCE =
      PodSelection.indexed(Source.of(IdentityException.class), IdentityException::pods);

  record Spec(LabelSelector podSelector) {}

  PodSelection pods() {
    return new PodSelection(metadata.namespace(), spec.podSelector());
  }
}
