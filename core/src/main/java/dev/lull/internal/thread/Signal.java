package dev.lull.internal.thread;

/** Runs an action soon after being raised: never twice at once, and once for a burst. */
public final class Signal {
  private final Scope scope;
  private final String name;
  private final Runnable action;
  private boolean raised;
  private boolean running;

  /** A signal whose action runs as a task of the scope. */
  public Signal(Scope scope, String name, Runnable action) {
    this.scope = scope;
    this.name = name;
    this.action = action;
  }

  /** Has the action run at least once more from its start. Does not block. */
  public synchronized void raise() {
    raised = true;
    if (!running) {
      scope.run(name, this::drain);
      running = true; // Not before, so that a thread that fails to start leaves the signal usable.
    }
  }

  /** Whether the action neither runs nor is about to. */
  public synchronized boolean isIdle() {
    return !running;
  }

  private void drain() {
    try {
      while (takeRaised() && !scope.isCancelled()) {
        action.run();
      }
    } finally {
      finish();
    }
  }

  private synchronized boolean takeRaised() {
    boolean was = raised;
    raised = false;
    return was;
  }

  private synchronized void finish() {
    running = false;
    if (raised) {
      raise();
    }
  }
}
