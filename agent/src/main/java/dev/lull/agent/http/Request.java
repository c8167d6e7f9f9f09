package dev.lull.agent.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.sun.net.httpserver.Headers;
import java.net.URI;
import java.net.URLDecoder;
import java.util.List;

/** A GET or HEAD. */
public record Request(URI uri, Headers headers) {
  /** Decoded, and without the query. */
  public String path() {
    return Strings.nullToEmpty(uri.getPath());
  }

  /** A header's values, joined by commas; empty if it is absent. */
  public String header(String name) {
    return String.join(",", headers.getOrDefault(name, List.of()));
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
}
