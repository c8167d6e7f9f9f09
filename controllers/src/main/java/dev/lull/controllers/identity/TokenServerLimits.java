package dev.lull.controllers.identity;

import java.time.Duration;

/**
 * What callers may cost the token endpoint.
 *
 * @param connections how many may be open at once
 * @param connectionsPerAddress how many of those one caller may hold
 * @param requestBytes the size of a request line with its headers
 * @param requestTime how long a caller may take to send them, however it spaces the bytes
 * @param newPodWait how long a call waits for the cache to show which Pod has its address
 */
record TokenServerLimits(
    int connections,
    int connectionsPerAddress,
    int requestBytes,
    Duration requestTime,
    Duration newPodWait) {
  static final TokenServerLimits DEFAULT =
      new TokenServerLimits(1024, 128, 8192, Duration.ofSeconds(5), Duration.ofSeconds(2));
}
