package dev.lull.controllers.fleet.model;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.lull.controllers.fleet.api.ApplyStrategy;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One state of a placement's content, and how it is applied.
 *
 * @param digest of the content
 * @param chunks the digests of the chunks that hold it
 * @param applyStrategy part of the revision, since changing it can change what members hold
 * @param inherited whether format 1 stored it; an upgrade of Lull must replace and restart nothing
 * @param created null if format 1 stored it
 * @param copyOf the revision, made from the hub's content, that an undo copied; otherwise 0
 * @param restores whether it is a copy of one that had been released
 * @param released whether it has been proved, and has gone to every member that answered
 */
public record Revision(
    long number,
    String digest,
    List<String> chunks,
    ApplyStrategy applyStrategy,
    boolean inherited,
    @Nullable Instant created,
    long copyOf,
    boolean restores,
    boolean released) {
  /** Refuses missing parts, and a chunk that would be unpacked again and again. */
  public Revision {
    requireNonNull(digest);
    requireNonNull(applyStrategy);
    chunks = List.copyOf(chunks);
    checkArgument(Set.copyOf(chunks).size() == chunks.size(), "A chunk is named twice");
  }

  /** The revision that holds this content. */
  public static Revision of(
      long number, Content content, ApplyStrategy applyStrategy, Instant now) {
    List<String> chunks = content.chunks().stream().map(Chunk::digest).toList();
    return new Revision(
        number, content.digest(), chunks, applyStrategy, false, now, 0, false, false);
  }

  /** One that format 1 stored. */
  public static Revision inherited(
      long number,
      String digest,
      List<String> chunks,
      ApplyStrategy applyStrategy,
      boolean released) {
    return new Revision(number, digest, chunks, applyStrategy, true, null, 0, false, released);
  }

  /** A newer revision with the same content. */
  public Revision copy(long next, ApplyStrategy strategy, Instant now) {
    return new Revision(
        next,
        digest,
        chunks,
        strategy,
        false,
        now,
        copyOf == 0 ? number : copyOf,
        released || restores,
        false);
  }

  /** Under ReportDiff nothing is written, so nothing is proved. */
  Revision asReleased() {
    return new Revision(
        number,
        digest,
        chunks,
        applyStrategy,
        inherited,
        created,
        copyOf,
        restores,
        !applyStrategy.onlyReportsDiff());
  }

  /** Whether it has this content, applied in this way. */
  public boolean has(String contentDigest, ApplyStrategy strategy) {
    return digest.equals(contentDigest) && applyStrategy.equals(strategy);
  }
}
