package dev.lull.controllers.discovery;

import static com.google.common.base.Preconditions.checkArgument;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/**
 * How extension servers are asked.
 *
 * @param clientCertificate a PEM file with the certificate to present, if any
 * @param clientKey a PEM file with that certificate's key
 * @param interval between two checks of an APIService that does not change
 * @param changeDelay from a change of an APIService to its check; it doubles while changes go on
 * @param timeLimit for one request
 */
public record DiscoverySettings(
    Optional<Path> clientCertificate,
    Optional<Path> clientKey,
    Duration interval,
    Duration changeDelay,
    Duration timeLimit) {

  /** No certificate; a check each minute and a second after a change; 5 s for each request. */
  public static final DiscoverySettings DEFAULT =
      new DiscoverySettings(
          Optional.empty(),
          Optional.empty(),
          Duration.ofMinutes(1),
          Duration.ofSeconds(1),
          Duration.ofSeconds(5));

  /** Refuses half a key pair, a file that cannot be read, and a time that is not above zero. */
  public DiscoverySettings {
    checkArgument(
        clientCertificate.isPresent() == clientKey.isPresent(),
        "The discovery client certificate and its key must be given together");
    clientCertificate.ifPresent(file -> checkReadable("certificate", file));
    clientKey.ifPresent(file -> checkReadable("key", file));
    checkPositive("interval", interval);
    checkPositive("change delay", changeDelay);
    checkPositive("time limit", timeLimit);
  }

  /** A copy that presents this certificate. */
  public DiscoverySettings withClientCertificate(Path certificate, Path key) {
    return new DiscoverySettings(
        Optional.of(certificate), Optional.of(key), interval, changeDelay, timeLimit);
  }

  /** A copy with these times. */
  public DiscoverySettings withTimes(Duration interval, Duration changeDelay, Duration timeLimit) {
    return new DiscoverySettings(clientCertificate, clientKey, interval, changeDelay, timeLimit);
  }

  private static void checkReadable(String what, Path file) {
    checkArgument(
        Files.isRegularFile(file) && Files.isReadable(file),
        "The discovery client %s %s is not a readable file",
        what,
        file);
  }

  private static void checkPositive(String what, Duration time) {
    checkArgument(
        time.compareTo(Duration.ZERO) > 0,
        "The discovery %s must be above zero, not %s",
        what,
        time);
  }
}
