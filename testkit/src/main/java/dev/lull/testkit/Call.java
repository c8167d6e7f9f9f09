package dev.lull.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * A request as it reached a relay.
 *
 * @param target the path and query, as sent
 * @param headers by name, in any case
 */
public record Call(
    String method, String target, Map<String, String> headers, String body, Instant time) {
  /** The target without its query. */
  public String path() {
    return target.replaceFirst("\\?.*", "");
  }

  /** The decoded value of a query parameter. */
  public Optional<String> query(String name) {
    return Splitter.onPattern("[?&]")
        .splitToStream(target.substring(path().length()))
        .filter(pair -> pair.startsWith(name + "="))
        .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), UTF_8))
        .findFirst();
  }

  /** Whether it opens a watch. */
  public boolean isWatch() {
    return query("watch").filter(value -> value.equals("true") || value.equals("1")).isPresent();
  }

  /** Leaves out the headers and the body, which may hold secrets. */
  @Override
  public String toString() {
    return method + " " + target;
  }
}
