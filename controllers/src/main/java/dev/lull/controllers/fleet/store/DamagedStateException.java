package dev.lull.controllers.fleet.store;

/** A stored record or revision is missing or cannot be read. The message quotes none of it. */
public final class DamagedStateException extends Exception {
  /** The cause continues a sentence about the Secret. */
  public DamagedStateException(String secret, String cause) {
    super("The Secret " + secret + " " + cause);
  }
}
