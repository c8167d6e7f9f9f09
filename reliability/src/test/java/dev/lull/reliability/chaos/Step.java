package dev.lull.reliability.chaos;

/**
 * One thing that the driver does. It is drawn before the run, so it may find its object gone or its
 * server down, and is then refused.
 *
 * @param kind what it does, for counting
 * @param detail to what
 */
record Step(String kind, String detail, Runnable action) {
  @Override
  public String toString() {
    return kind + ": " + detail;
  }
}
