package dev.lull.controllers.discovery;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.primitives.Doubles;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The forms in which {@code /api} and {@code /apis} are served. */
enum DiscoveryFormat {
  LEGACY(""),
  V2BETA1("v2beta1"),
  V2("v2");

  static final String GROUP = "apidiscovery.k8s.io";
  static final String KIND = "APIGroupDiscoveryList";

  final String version;

  DiscoveryFormat(String version) {
    this.version = version;
  }

  String contentType() {
    return this == LEGACY
        ? "application/json"
        : "application/json;g=%s;v=%s;as=%s".formatted(GROUP, version, KIND);
  }

  /** The offered format that an Accept header likes best, and among equals names first. */
  static Optional<DiscoveryFormat> negotiate(String accept, Set<DiscoveryFormat> offered) {
    DiscoveryFormat best = null;
    double bestQuality = 0;
    for (String range : Splitter.on(',').split(accept.isBlank() ? "*/*" : accept)) {
      List<String> parts = Splitter.on(';').trimResults().splitToList(range.replace("\"", ""));
      double quality = requireNonNullElse(Doubles.tryParse(parameter(parts, "q")), 1.0);
      for (DiscoveryFormat format : offered) {
        if (quality > bestQuality && format.matches(parts)) {
          best = format;
          bestQuality = quality;
        }
      }
    }
    return Optional.ofNullable(best);
  }

  private boolean matches(List<String> parts) {
    List<String> asked = Stream.of("g", "v", "as").map(name -> parameter(parts, name)).toList();
    return Set.of("application/json", "application/*", "*/*")
            .contains(Ascii.toLowerCase(parts.get(0)))
        && asked.equals(this == LEGACY ? List.of("", "", "") : List.of(GROUP, version, KIND));
  }

  private static String parameter(List<String> parts, String name) {
    return parts.stream()
        .filter(part -> part.startsWith(name + "="))
        .map(part -> part.substring(name.length() + 1))
        .findFirst()
        .orElse("");
  }
}
