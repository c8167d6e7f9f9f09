package dev.lull.controllers.fleet.model;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.lull.controllers.fleet.api.ApplyStrategy;
import java.util.List;
import java.util.Set;

/**
 * One state of a placement's content, and how it is applied.
 *
 * @param digest of the content
 * @param chunks the digests of the chunks that hold it
 * @param applyStrategy part of the revision, since changing it can change what members hold
 * @param inherited whether format 1 stored it; an upgrade of Lull must replace and restart nothing
 */
public record Revision(
    long number,
    String digest,
    List<String> chunks,
    ApplyStrategy applyStrategy,
    boolean inherited) {
  /** Refuses missing parts, and a chunk that would be unpacked again and again. */
  public Revision {
    requireNonNull(digest);
    requireNonNull(applyStrategy);
    chunks = List.copyOf(chunks);
    checkArgument(Set.copyOf(chunks).size() == chunks.size(), "A chunk is named twice");
  }

  /** The revision that holds this content. */
  public static Revision of(long number, Content content, ApplyStrategy applyStrategy) {
    List<String> chunks = content.chunks().stream().map(Chunk::digest).toList();
    return new Revision(number, content.digest(), chunks, applyStrategy, false);
  }

  /** Whether it has this content, applied in this way. */
  public boolean has(String contentDigest, ApplyStrategy strategy) {
    return digest.equals(contentDigest) && applyStrategy.equals(strategy);
  }
}
