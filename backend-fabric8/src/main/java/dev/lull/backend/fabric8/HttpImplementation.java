package dev.lull.backend.fabric8;

import dev.lull.spi.Timings;
import dev.lull.spi.support.Dialer;
import dev.lull.spi.support.HttpAdapter;
import java.util.List;
import java.util.stream.Stream;

/** Those of fabric8's HTTP implementations on which Lull opens connections, in fabric8's order. */
enum HttpImplementation {
  OKHTTP("io.fabric8.kubernetes.client.okhttp.OkHttpClientFactory"),
  // The last class came with Netty 4.2. Vert.x 5 does not link against 4.1.
  VERTX(
      "io.fabric8.kubernetes.client.vertx5.Vertx5HttpClientFactory", "io.netty.channel.IoHandler");

  @SuppressWarnings("ImmutableEnumChecker") // Made by List.of.
  private final List<String> neededClasses;

  HttpImplementation(String... neededClasses) {
    this.neededClasses = List.of(neededClasses);
  }

  /** The first that the application has. */
  static HttpImplementation onClasspath() {
    return Stream.of(values())
        .filter(each -> each.neededClasses.stream().allMatch(HttpImplementation::isPresent))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "The fabric8 backend needs io.fabric8:kubernetes-httpclient-okhttp, or"
                        + " kubernetes-httpclient-vertx-5 with Netty 4.2 (Spring Boot 3.5 sets"
                        + " 4.1). Add the first as a dependency"));
  }

  private static boolean isPresent(String className) {
    return HttpImplementation.class.getResource("/" + className.replace('.', '/') + ".class")
        != null;
  }

  HttpAdapter newAdapter(Dialer dialer, Timings timings) {
    return switch (this) {
      case OKHTTP -> new OkHttpAdapter(dialer, timings);
      case VERTX -> new VertxAdapter(dialer, timings);
    };
  }
}
