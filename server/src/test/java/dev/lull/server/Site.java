package dev.lull.server;

import dev.lull.model.ApiKind;
import dev.lull.model.Metadata;
import java.util.List;

/** The stored version. Its schema also has {@code spec.note}, which no class knows. */
@ApiKind(group = "example.com", version = "v1")
record Site(Metadata metadata, Site.Spec spec) {
  record Spec(List<String> hosts, Integer replicas, String theme) {}

  record Status(String phase, String url) {}

  /** Has no theme. */
  @ApiKind(group = "example.com", version = "v1beta1", kind = "Site")
  record Beta(Metadata metadata, Beta.Spec spec) {
    record Spec(List<String> hosts, Integer replicas) {}

    record Status(String phase) {}

    Site toV1() {
      return new Site(metadata, new Site.Spec(spec.hosts(), spec.replicas(), null));
    }

    static Beta fromV1(Site site) {
      return new Beta(site.metadata(), new Beta.Spec(site.spec().hosts(), site.spec().replicas()));
    }
  }

  /** Has one host, calls the replicas its size, and has a flag that later versions dropped. */
  @ApiKind(group = "example.com", version = "v1alpha1", kind = "Site")
  record Alpha(Metadata metadata, Alpha.Spec spec) {
    record Spec(String host, Integer size, Boolean legacy) {}

    record Status(String phase) {}

    Beta toBeta() {
      return new Beta(metadata, new Beta.Spec(List.of(spec.host()), spec.size()));
    }

    static Alpha fromBeta(Beta site) {
      return new Alpha(
          site.metadata(),
          new Alpha.Spec(site.spec().hosts().get(0), site.spec().replicas(), null));
    }
  }
}
