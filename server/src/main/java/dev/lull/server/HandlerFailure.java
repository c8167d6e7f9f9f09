package dev.lull.server;

/**
 * Why a webhook could not deal with an object. The message quotes no value, so a user may see it.
 */
final class HandlerFailure extends RuntimeException {
  HandlerFailure(String message) {
    super(message);
  }
}
