package dev.lull.internal.runtime;

import dev.lull.model.Change;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import org.jspecify.annotations.Nullable;

/**
 * One cause of a reconcile. It holds no object, since thousands of them may wait in a queue.
 *
 * @param version the object's version that the change made, by which a write's echo is known
 */
record Trigger(String cause, @Nullable Kind kind, @Nullable Key key, String version) {
  private static final Trigger LISTED = of("found by the first list");

  static Trigger of(String cause) {
    return new Trigger(cause, null, null, "");
  }

  static Trigger of(Change change) {
    if (change.initial()) {
      return LISTED;
    }
    RawObject object = change.object();
    String cause =
        change.before() == null ? "created" : change.after() == null ? "deleted" : "changed";
    return new Trigger(cause, object.kind(), object.key(), object.resourceVersion());
  }

  @Override
  public String toString() {
    return kind == null ? cause : kind.name() + " " + key + " " + cause;
  }
}
