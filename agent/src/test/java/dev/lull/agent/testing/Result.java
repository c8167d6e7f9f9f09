package dev.lull.agent.testing;

/** How a command ended, and what it printed. */
public record Result(int code, String out, String err) {
  /** Its standard output, unless it failed. */
  public String output() {
    if (code != 0) {
      throw new IllegalStateException("The command exited with " + code + ": " + err.strip());
    }
    return out;
  }
}
