package dev.lull.controllers.identity;

import dev.lull.model.ApiKind;
import dev.lull.model.Key;
import dev.lull.model.Metadata;
import java.util.List;

/** A ServiceAccount whose tokens bound Pods may fetch. */
@ApiKind(group = PodIdentity.GROUP, version = "v1")
record Identity(Metadata metadata, Spec spec) {
  record Spec(String serviceAccountName, List<String> audiences, long tokenSeconds) {}

  String name() {
    return metadata.name();
  }

  Key key() {
    return Key.of(metadata.namespace(), metadata.name());
  }

  Key serviceAccount() {
    return Key.of(metadata.namespace(), spec.serviceAccountName());
  }
}
