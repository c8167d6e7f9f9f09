package dev.lull.controllers.fleet.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import dev.lull.controllers.fleet.api.ObjectId;

/**
 * One thing that does not work on a member, short enough for a record to keep many.
 *
 * @param subject a hash of the object's name
 * @param content the start of its digest, so a changed object that fails is another problem
 */
public record Problem(String subject, String content, Type type) {
  private static final int DIGITS = 10;

  /** Refuses missing parts. */
  public Problem {
    requireNonNull(subject);
    requireNonNull(content);
    requireNonNull(type);
  }

  /** How it does not work. */
  public enum Type {
    NOT_APPLIED,
    UNAVAILABLE,
    /** It shows no sign either way, and its waiting period has not ended. */
    UNSETTLED,
    /** It differs, and ReportDiff forbids applying it. */
    DIFFERS,
    NOT_REMOVED,
    /** Its kind cannot be read. */
    UNREADABLE
  }

  /** A problem of an object whose content has this digest. */
  public static Problem of(ObjectId id, String digest, Type type) {
    return new Problem(subjectOf(id), contentOf(digest), type);
  }

  /** The subject of this object's problems. */
  public static String subjectOf(ObjectId id) {
    return Item.digest((id.group() + " " + id).getBytes(UTF_8)).substring(0, DIGITS);
  }

  /** The same on any member, whatever overrides made of the object there. */
  public Problem onAnyMember() {
    return new Problem(subject, "", type);
  }

  /** As much of a digest as a problem keeps. */
  public static String contentOf(String digest) {
    return Ascii.truncate(digest, DIGITS, "");
  }
}
