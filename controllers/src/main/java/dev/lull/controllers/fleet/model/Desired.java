package dev.lull.controllers.fleet.model;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.collect.ImmutableSortedMap;
import java.util.Map;

/**
 * What one member is to hold.
 *
 * @param labels the member's, as the overrides saw them; a relabel has no effect until a wave
 *     assigns the new ones
 * @param replicas its share of each workload whose replicas are divided
 * @param digest of the revision's objects with those overrides applied; empty if it is not known
 *     what the member holds, and then nothing is written to it
 */
public record Desired(
    long revision,
    Map<String, String> labels,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Integer> replicas,
    String digest) {
  /** Refuses missing parts. */
  public Desired {
    requireNonNull(digest);
    replicas = ImmutableSortedMap.copyOf(requireNonNullElse(replicas, Map.of()));
    labels = ImmutableSortedMap.copyOf(labels);
  }

  /** What a revision with this content is on a member with these labels. */
  public static Desired of(
      long revision,
      Content content,
      String member,
      Map<String, String> labels,
      Map<String, Integer> replicas) {
    Map<String, String> pinned = content.overrides().sources().isEmpty() ? Map.of() : labels;
    return new Desired(
        revision, pinned, replicas, content.renderFor(member, pinned, replicas).digest());
  }

  /** What it makes of its revision's content. */
  public Rendering render(Content content, String member) {
    return content.renderFor(member, labels, replicas);
  }

  /** Whatever the member has now. The revision's number is only for showing and ordering. */
  public static Desired unknown(long revision) {
    return new Desired(revision, Map.of(), Map.of(), "");
  }

  /** Whether it names any content. */
  public boolean isKnown() {
    return !digest.isEmpty();
  }
}
