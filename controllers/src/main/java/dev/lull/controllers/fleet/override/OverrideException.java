package dev.lull.controllers.fleet.override;

import dev.lull.controllers.fleet.api.ObjectId;

/** An override cannot be applied for a member. The message holds no value of the object. */
public final class OverrideException extends Exception {
  private final transient Overrides.Source source;
  private final transient ObjectId object;

  OverrideException(Overrides.Source source, ObjectId object, String cause) {
    super(source + " fails on " + object + ": " + cause);
    this.source = source;
    this.object = object;
  }

  /** The override that failed. */
  public Overrides.Source source() {
    return source;
  }

  /** The object that it failed on. */
  public ObjectId object() {
    return object;
  }
}
