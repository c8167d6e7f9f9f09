package dev.lull.internal.wire;

import dev.lull.spi.Transport;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.Function;

/**
 * A response put together from a client's parts.
 *
 * @param headers finds the first value of a header, whatever the case of its name
 * @param body closing it releases the connection
 */
public record WireResponse(int code, Function<String, Optional<String>> headers, InputStream body)
    implements Transport.Response {
  @Override
  public Optional<String> header(String name) {
    return headers.apply(name);
  }

  @Override
  public void close() throws IOException {
    body.close();
  }
}
