package dev.lull.reliability.soak;

/** What must stay flat, and by how much it may differ all the same. */
enum Measure {
  /** Idle threads of a pool last for a while. */
  THREADS("threads", 8),
  /** So does a connection that has been replaced. */
  SOCKETS("sockets", 2),
  HANDLERS("handlers", 0),
  WATCHES("watches", 0),
  SERIES("metric series", 0),
  HEAP("heap after GC, KiB", 1024);

  final String label;
  final long slack;

  Measure(String label, long slack) {
    this.label = label;
    this.slack = slack;
  }
}
