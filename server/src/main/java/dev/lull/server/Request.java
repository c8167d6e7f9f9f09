package dev.lull.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableSortedMap;
import java.net.URI;
import java.net.URLDecoder;
import java.util.Map;

/**
 * A request's target and headers.
 *
 * @param uri the path and query
 * @param headers each header's values, joined by commas
 */
public record Request(URI uri, Map<String, String> headers) {
  /** Makes the headers' names match in any case. */
  public Request {
    headers = ImmutableSortedMap.copyOf(headers, String.CASE_INSENSITIVE_ORDER);
  }

  /** Decoded, and without the query. */
  public String path() {
    return Strings.nullToEmpty(uri.getPath());
  }

  /** A header's values, joined by commas; empty if it is absent. */
  public String header(String name) {
    return headers.getOrDefault(name, "");
  }

  /** A query parameter's first value, decoded; empty if it is absent. */
  public String parameter(String name) {
    return Splitter.on('&')
        .splitToStream(Strings.nullToEmpty(uri.getRawQuery()))
        .filter(pair -> pair.startsWith(name + "="))
        .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), UTF_8))
        .findFirst()
        .orElse("");
  }

  /** Leaves out the query and the headers, which may hold credentials. */
  @Override
  public String toString() {
    return Strings.nullToEmpty(uri.getRawPath());
  }
}
