package dev.lull.agent.run;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One process of the agent, as the Lease names it, so that whoever reads the Lease can find the
 * leader.
 *
 * @param name in a cluster, the Pod's
 * @param port of its routes
 */
public record Replica(String name, int port) {
  private static final Pattern HOLDER = Pattern.compile("(.+):(\\d{1,5})_[^_]+");

  /** The replica behind a Lease's {@code holderIdentity}, which ends in a random suffix. */
  public static Optional<Replica> ofHolder(String holder) {
    Matcher parts = HOLDER.matcher(holder);
    return parts.matches()
        ? Optional.of(new Replica(parts.group(1), Integer.parseInt(parts.group(2))))
        : Optional.empty();
  }

  String identity() {
    return name + ":" + port;
  }
}
