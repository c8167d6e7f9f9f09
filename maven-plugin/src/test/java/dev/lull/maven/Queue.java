package dev.lull.maven;

import dev.lull.crd.Column;
import dev.lull.crd.Crd;
import dev.lull.crd.Default;
import dev.lull.crd.Description;
import dev.lull.crd.Matches;
import dev.lull.crd.Range;
import dev.lull.crd.Scale;
import dev.lull.crd.Size;
import dev.lull.crd.Validation;
import dev.lull.model.ApiKind;
import dev.lull.model.Condition;
import dev.lull.model.Metadata;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Crd(shortNames = "qu")
@ApiKind(group = "example.com", version = "v1")
@Scale
@Column(name = "Replicas", path = ".spec.replicas")
@Column(name = "Ready", path = ".status.conditions[?(@.type=='Ready')].status")
record Queue(Metadata metadata, Spec spec, @Nullable Status status) {
  record Spec(
      @Description("How many brokers run.") @Range(min = 0, max = 9) @Default("1") int replicas,
      @Validation(rule = "self == oldSelf", message = "cannot be changed") @Default("standard")
          String storageClass,
      @Nullable List<@Size(max = 63) @Matches("^[a-z]+$") String> topics) {}

  record Status(int replicas, List<Condition> conditions) {}
}
