package dev.lull.benchmarks.harness;

import java.util.List;

/** A column of the report. */
public enum Contender {
  LULL_OFFICIAL("Lull, official"),
  LULL_FABRIC8("Lull, fabric8"),
  FABRIC8("fabric8"),
  CLIENT_JAVA("client-java"),
  SDK("Operator SDK"),
  /** The same requests with no runtime around them. */
  BARE("bare client");

  /** Lull, on each backend. */
  public static final List<Contender> LULL = List.of(LULL_OFFICIAL, LULL_FABRIC8);

  /** The other Java libraries. */
  public static final List<Contender> PEERS = List.of(FABRIC8, CLIENT_JAVA, SDK);

  private final String title;

  Contender(String title) {
    this.title = title;
  }

  /** The name of Lull's backend for the client that it uses. */
  public String backend() {
    return this == LULL_OFFICIAL || this == CLIENT_JAVA ? "official" : "fabric8";
  }

  @Override
  public String toString() {
    return title;
  }
}
