package dev.lull.controllers.identity;

import com.google.common.base.Ascii;
import dev.lull.model.ApiKind;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.Metadata;
import org.jspecify.annotations.Nullable;

/** The record that a Pod has an Identity. A tenant could forge one, so nothing is decided by it. */
@ApiKind(group = PodIdentity.GROUP, version = "v1")
record AssignedIdentity(Metadata metadata, Spec spec) {
  private static final int READABLE_LENGTH = 100;
  private static final int DIGEST_LENGTH = 20;

  record Spec(PodReference pod, String identity, @Nullable String nodeName) {}

  record PodReference(String name, String uid) {}

  /**
   * Its name ends in a digest, since the readable part is cut short, outlives the Pod, and is the
   * same for {@code a-b} with {@code c} as for {@code a} with {@code b-c}.
   */
  static AssignedIdentity of(Pod pod, String identity) {
    Metadata of = pod.metadata();
    String readable =
        Ascii.truncate(of.name() + "-" + identity, READABLE_LENGTH, "").replace('.', '-');
    String digest = Json.digest(Json.object().put("uid", of.uid()).put("identity", identity));
    return new AssignedIdentity(
        Metadata.named(readable + "-" + digest.substring(0, DIGEST_LENGTH)),
        new Spec(new PodReference(of.name(), of.uid()), identity, pod.spec().nodeName()));
  }

  String name() {
    return metadata.name();
  }

  Key pod() {
    return Key.of(metadata.namespace(), spec.pod().name());
  }
}
