package dev.lull.internal.runtime;

import dev.lull.model.Change;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import org.jspecify.annotations.Nullable;

/**
 * One cause of a reconcile. It holds no object, since thousands of them may wait in a queue.
 *
 * @param uid of the object that changed; empty for other causes
 * @param previousVersion its version before the change; empty if it came into or left the cache
 * @param version the version that the change made
 */
record Trigger(
    String cause,
    @Nullable Kind kind,
    @Nullable Key key,
    String uid,
    String previousVersion,
    String version) {
  static final Trigger RETRY = of("retry");
  static final Trigger REQUEUE = of("requeue after a delay");
  private static final Trigger LISTED = of("found by the first list");

  static Trigger of(String cause) {
    return new Trigger(cause, null, null, "", "", "");
  }

  static Trigger of(Change change) {
    if (change.initial()) {
      return LISTED;
    }
    RawObject before = change.before();
    RawObject object = change.object();
    String cause = before == null ? "created" : change.after() == null ? "deleted" : "changed";
    String previous = before == null || change.after() == null ? "" : before.resourceVersion();
    return new Trigger(
        cause, object.kind(), object.key(), object.uid(), previous, object.resourceVersion());
  }

  /** Whether the caches would show the cause again, as they do not show a deletion. */
  boolean isReplayable() {
    return equals(LISTED) || (isChange() && !cause.equals("deleted"));
  }

  boolean isChange() {
    return kind != null;
  }

  @Override
  public String toString() {
    return kind == null ? cause : kind.name() + " " + key + " " + cause;
  }
}
