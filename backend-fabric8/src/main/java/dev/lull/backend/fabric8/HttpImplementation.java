package dev.lull.backend.fabric8;

import dev.lull.spi.Timings;
import dev.lull.transport.Dialer;
import dev.lull.transport.HttpAdapter;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What Lull opens its own connections with. The first two are in fabric8's order of preference. */
enum HttpImplementation {
  OKHTTP("io.fabric8.kubernetes.client.okhttp.OkHttpClientFactory"),
  // IoHandler came with Netty 4.2. Vert.x 5 does not link against 4.1, which Spring Boot 3.5 sets.
  VERTX(
      "io.fabric8.kubernetes.client.vertx5.Vertx5HttpClientFactory", "io.netty.channel.IoHandler"),
  PLAIN_OKHTTP;

  @SuppressWarnings("ImmutableEnumChecker") // Made by List.of.
  private final List<String> neededClasses;

  HttpImplementation(String... neededClasses) {
    this.neededClasses = List.of(neededClasses);
  }

  /** The first whose classes the application has. */
  static HttpImplementation firstWith(Predicate<String> present) {
    return Stream.of(values())
        .filter(each -> each.neededClasses.stream().allMatch(present))
        .findFirst()
        .orElseThrow();
  }

  static boolean isPresent(String className) {
    return HttpImplementation.class.getResource("/" + className.replace('.', '/') + ".class")
        != null;
  }

  HttpAdapter newAdapter(Dialer dialer, Timings timings) {
    return switch (this) {
      case OKHTTP -> new OkHttpAdapter(dialer, timings);
      case PLAIN_OKHTTP -> new PlainOkHttpAdapter(dialer, timings);
      case VERTX -> new VertxAdapter(dialer, timings);
    };
  }
}
