package dev.lull.internal.write;

import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import dev.lull.spi.Target;
import dev.lull.spi.Written;
import java.util.Optional;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** Every request for a single object, but for status. Each answer is put into the caches. */
public interface ObjectWriter {
  /**
   * Server-side apply, unless the intent is {@link #isApplied applied}.
   *
   * @param vet sees the very version that would be changed, and throws to leave it alone
   */
  Written apply(ObjectNode intent, String manager, boolean force, Consumer<RawObject> vet);

  /** An apply that fails if the object exists. */
  Written create(ObjectNode intent, String manager);

  /** An apply to an existing object that leaves no digest and is never skipped. */
  Written share(ObjectNode fields, String manager);

  /** Whether this intent was the manager's last, and the manager still owns all its fields. */
  boolean isApplied(ObjectNode intent, String manager, RawObject live);

  /** A merge patch, guarded by the target's UID and version. */
  Written patch(Target target, ObjectNode mergePatch, String manager);

  /** A delete, guarded by the target's UID and version. */
  Written delete(Target target);

  /** A live read, with {@code managedFields}. */
  Optional<RawObject> get(Kind kind, Key key);

  /** Creates a core Event. */
  void createEvent(String namespace, ObjectNode event);

  /** Sends a TokenRequest and returns its status. It stores nothing, so the gate does not apply. */
  ObjectNode requestToken(Key serviceAccount, ObjectNode spec);
}
