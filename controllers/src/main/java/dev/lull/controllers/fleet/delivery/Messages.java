package dev.lull.controllers.fleet.delivery;

import java.util.Set;

/** Words that both the members' reports and the placement's status use. */
public final class Messages {
  /** The reason for an object that is applied, and may well become available. */
  public static final String NOT_AVAILABLE_YET = "NotAvailableYet";

  /** The reason for a namespaced placement whose namespace no cluster placement has placed. */
  public static final String NAMESPACE_NOT_PLACED = "NamespaceNotPlaced";

  /** The reason for a write that {@code suspend} holds back. */
  public static final String SUSPENDED = "Suspended";

  static final String CANNOT_WATCH = "CannotWatch";
  static final String DISCOVERY_FAILED = "DiscoveryFailed";
  static final String REQUEST_FAILED = "RequestFailed";

  /** The reasons that say nothing of how the objects work, since they could not be looked at. */
  public static final Set<String> UNSEEN = Set.of(CANNOT_WATCH, DISCOVERY_FAILED, REQUEST_FAILED);

  private static final int MOST_CHARACTERS = 400;

  private Messages() {}

  /** Cuts the middle out of a long message: its start names the thing, and its end the cause. */
  public static String shorten(String text) {
    if (text.codePointCount(0, text.length()) <= MOST_CHARACTERS) {
      return text;
    }
    return text.substring(0, text.offsetByCodePoints(0, MOST_CHARACTERS / 2))
        + " ... "
        + text.substring(text.offsetByCodePoints(text.length(), -MOST_CHARACTERS / 2));
  }
}
