package dev.lull.internal.object;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.lull.internal.json.Slice;
import dev.lull.model.OwnerReference;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * What siblings tend to have in common, kept once for them all. Labels and owners stay JSON until
 * someone asks for them, which in many caches nobody does.
 */
final class Traits {
  private static final Interner<Traits> SHARED = Interners.newWeakInterner();
  private static final int BYTES_PER_PARSED_FIELD = 80;

  private final String namespace;
  private final String labelsJson;
  private final String ownersJson;
  private final boolean terminating;
  private volatile @Nullable ImmutableMap<String, String> labels;
  private volatile @Nullable ImmutableList<OwnerReference> owners;

  /** Either JSON is empty if the object lacks that field. */
  Traits(String namespace, String labelsJson, String ownersJson, boolean terminating) {
    this.namespace = namespace;
    this.labelsJson = labelsJson;
    this.ownersJson = ownersJson;
    this.terminating = terminating;
  }

  /** The equal traits that another object already has, or else these. */
  Traits shared() {
    return SHARED.intern(this);
  }

  /** What tells an object's siblings; empty if it has none. */
  String family() {
    return ownersJson;
  }

  /** About how many bytes of heap they take once parsed. */
  int weight() {
    String json = labelsJson + ownersJson;
    int fields = 2 + CharMatcher.is(',').countIn(json);
    return namespace.length() + 2 * json.length() + BYTES_PER_PARSED_FIELD * fields;
  }

  String namespace() {
    return namespace;
  }

  boolean terminating() {
    return terminating;
  }

  ImmutableMap<String, String> labels() {
    ImmutableMap<String, String> parsed = labels;
    if (parsed == null) {
      ImmutableMap.Builder<String, String> all = ImmutableMap.builder();
      tree(labelsJson).forEachEntry((label, value) -> all.put(label, value.asString("")));
      parsed = all.buildOrThrow();
      labels = parsed;
    }
    return parsed;
  }

  ImmutableList<OwnerReference> owners() {
    ImmutableList<OwnerReference> parsed = owners;
    if (parsed == null) {
      parsed =
          tree(ownersJson)
              .valueStream()
              .map(Traits::owner)
              .collect(ImmutableList.toImmutableList());
      owners = parsed;
    }
    return parsed;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Traits that
        && namespace.equals(that.namespace)
        && labelsJson.equals(that.labelsJson)
        && ownersJson.equals(that.ownersJson)
        && terminating == that.terminating;
  }

  @Override
  public int hashCode() {
    return (namespace.hashCode() * 31 + labelsJson.hashCode()) * 31 + ownersJson.hashCode();
  }

  private static JsonNode tree(String json) {
    return json.isEmpty() ? MissingNode.getInstance() : Slice.of(json.getBytes(UTF_8)).tree();
  }

  private static OwnerReference owner(JsonNode reference) {
    return new OwnerReference(
        reference.path("apiVersion").asString(""),
        reference.path("kind").asString(""),
        reference.path("name").asString(""),
        reference.path("uid").asString(""),
        reference.path("controller").asBoolean(false),
        reference.path("blockOwnerDeletion").asBoolean(false));
  }
}
