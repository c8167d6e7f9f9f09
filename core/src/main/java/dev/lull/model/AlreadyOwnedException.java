package dev.lull.model;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A child was not applied, because an object of that name is somebody else's. Its code is 409 and
 * its reason {@code AlreadyOwned}. Whether or not the reconcile catches it, the parent is
 * reconciled again when that object goes.
 */
public final class AlreadyOwnedException extends ApiException {
  private final Kind kind;
  private final Key key;
  private final @Nullable OwnerReference owner;

  /** For an existing object, and the owner that controls it if there is one. */
  public AlreadyOwnedException(Kind kind, Key key, @Nullable OwnerReference owner) {
    super(
        409,
        "AlreadyOwned",
        kind.name()
            + " "
            + key
            + (owner == null
                ? " exists, and this controller did not make it; context.adopt takes it, and overwrites the fields that you apply"
                : " belongs to " + owner.kind() + " " + owner.name()),
        List.of(),
        null);
    this.kind = kind;
    this.key = key;
    this.owner = owner;
  }

  /** The existing object's kind. */
  public Kind kind() {
    return kind;
  }

  /** The existing object's key. */
  public Key key() {
    return key;
  }

  /** The owner that controls it; empty if none does, so that it could be adopted. */
  public Optional<OwnerReference> owner() {
    return Optional.ofNullable(owner);
  }
}
