package dev.lull.internal.object;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.lull.model.OwnerReference;
import java.util.List;
import java.util.Map;

/** What siblings tend to have in common, kept once for them all. */
record Traits(
    String namespace,
    ImmutableMap<String, String> labels,
    List<OwnerReference> owners,
    boolean terminating) {
  private static final Interner<Traits> SHARED = Interners.newWeakInterner();
  private static final int BYTES_PER_LABEL = 100;
  private static final int BYTES_PER_OWNER = 200;

  /** The equal traits that another object already has, or else these. */
  Traits shared() {
    return SHARED.intern(this);
  }

  /** What tells an object's siblings; empty if it has none. */
  String family() {
    return owners.isEmpty() ? "" : owners.get(0).uid();
  }

  /** About how many bytes of heap they take. */
  int weight() {
    int weight = namespace.length();
    for (Map.Entry<String, String> label : labels.entrySet()) {
      weight += BYTES_PER_LABEL + label.getKey().length() + label.getValue().length();
    }
    for (OwnerReference owner : owners) {
      weight += BYTES_PER_OWNER + owner.apiVersion().length() + owner.kind().length();
      weight += owner.name().length() + owner.uid().length();
    }
    return weight;
  }
}
