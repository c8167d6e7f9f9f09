package dev.lull.maven;

import static dev.lull.maven.BuildFailure.check;

import com.google.common.base.Splitter;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a framework's health endpoints, and refuses settings that hide them from the kubelet. */
record FrameworkProbes(ApplicationProperties properties, Predicate<String> hasClass) {
  /** Null if the application serves none. */
  Application.@Nullable Http of(Framework framework) {
    return switch (framework) {
      case SPRING_BOOT -> spring();
      case QUARKUS -> quarkus();
    };
  }

  private Application.@Nullable Http spring() {
    boolean mvc = hasClass.test("org.springframework.web.servlet.DispatcherServlet");
    if (!hasClass.test("org.springframework.boot.actuate.endpoint.annotation.Endpoint")
        || !(mvc || hasClass.test("org.springframework.web.reactive.DispatcherHandler"))) {
      return null;
    }
    String type = get("spring.main.web-application-type", mvc ? "servlet" : "reactive");
    if (type.equalsIgnoreCase("none")) {
      return null;
    }
    checkActuatorServesHealth();
    Optional<String> own = properties.get("management.server.port");
    String main = get("server.port", "8080");
    boolean apart = !own.orElse(main).equals(main);
    checkReachable(apart ? "management.server.address" : "server.address");
    String ssl =
        apart && properties.hasAnyBelow("management.server.ssl")
            ? "management.server.ssl"
            : "server.ssl";
    require(
        !properties.flag(ssl + ".enabled").orElse(properties.hasAnyBelow(ssl)),
        ssl
            + " turns on TLS. Give management.server.port a port of its own, with"
            + " management.server.ssl.enabled=false");
    String root;
    if (apart) {
      root = get("management.server.base-path", "");
    } else if (type.equalsIgnoreCase("servlet")) {
      root = get("server.servlet.context-path", "") + "/" + get("spring.mvc.servlet.path", "");
    } else {
      root = get("spring.webflux.base-path", "");
    }
    String health =
        String.join(
            "/",
            root,
            get("management.endpoints.web.base-path", "actuator"),
            get("management.endpoints.web.path-mapping.health", "health"));
    return http(own.orElse(main), health + "/liveness", health + "/readiness");
  }

  private void checkActuatorServesHealth() {
    String exposure = "management.endpoints.web.exposure.";
    require(
        namesHealth(get(exposure + "include", "health")), "Add health to " + exposure + "include");
    require(
        !namesHealth(get(exposure + "exclude", "")), "Take health out of " + exposure + "exclude");
    require(
        allows("management.endpoint.health.access", "management.endpoint.health.enabled")
            .or(
                () ->
                    allows(
                        "management.endpoints.access.default",
                        "management.endpoints.enabled-by-default"))
            .orElse(true),
        "Set management.endpoint.health.access=read-only");
    require(
        !get("management.endpoints.access.max-permitted", "").equalsIgnoreCase("none"),
        "Set management.endpoints.access.max-permitted=read-only");
    requireOn("management.endpoint.health.probes.enabled");
  }

  private Optional<Boolean> allows(String access, String enabled) {
    return properties
        .get(access)
        .map(it -> !it.equalsIgnoreCase("none"))
        .or(() -> properties.flag(enabled));
  }

  private static boolean namesHealth(String endpoints) {
    return Splitter.on(',')
        .trimResults()
        .splitToStream(endpoints)
        .anyMatch(it -> it.matches("(?i)health|\\*"));
  }

  private Application.@Nullable Http quarkus() {
    if (!hasClass.test("io.quarkus.smallrye.health.runtime.SmallRyeHealthRecorder")) {
      return null;
    }
    requireOn("quarkus.smallrye-health.enabled");
    boolean apart =
        builtFlag("quarkus.management.enabled", "false")
            && builtFlag("quarkus.smallrye-health.management.enabled", "true");
    String server = apart ? "quarkus.management" : "quarkus.http";
    checkReachable(server + ".host");
    requireOn(server + ".host-enabled");
    String root;
    if (apart) {
      require(
          properties.get("quarkus.management.tls-configuration-name").isEmpty()
              && Stream.of("quarkus.management.ssl.certificate", "quarkus.tls.key-store")
                  .noneMatch(properties::hasAnyBelow),
          "The management port has TLS. Set quarkus.smallrye-health.management.enabled=false");
      root = built("quarkus.management.root-path", "q");
    } else {
      boolean mutual = get("quarkus.http.ssl.client-auth", "").equalsIgnoreCase("required");
      require(
          get("quarkus.http.insecure-requests", mutual ? "disabled" : "enabled")
              .equalsIgnoreCase("enabled"),
          "Set quarkus.management.enabled=true, or quarkus.http.insecure-requests=enabled");
      root =
          below(
              built("quarkus.http.root-path", ""),
              built("quarkus.http.non-application-root-path", "q"));
    }
    String health = below(root, built("quarkus.smallrye-health.root-path", "health"));
    return http(
        get(server + ".port", apart ? "9000" : "8080"),
        below(health, built("quarkus.smallrye-health.liveness-path", "live")),
        below(health, built("quarkus.smallrye-health.readiness-path", "ready")));
  }

  private void checkReachable(String key) {
    require(get(key, "::").matches("0\\.0\\.0\\.0|\\[?::0?]?"), "Set " + key + "=0.0.0.0");
  }

  private void requireOn(String key) {
    require(properties.flag(key).orElse(true), "Set " + key + "=true");
  }

  private static void require(boolean holds, String fix) {
    check(holds, "The probes would fail. %s. Or write your own probes in a patch", fix);
  }

  private String get(String key, String otherwise) {
    return properties.get(key).orElse(otherwise);
  }

  private String built(String key, String otherwise) {
    return properties.built(key).orElse(otherwise);
  }

  private boolean builtFlag(String key, String otherwise) {
    return Framework.QUARKUS.flag(key, built(key, otherwise));
  }

  private static String below(String parent, String path) {
    return path.startsWith("/") ? path : parent + "/" + path;
  }

  private static Application.Http http(String port, String live, String ready) {
    check(port.matches("[1-9][0-9]{0,4}"), "The probes need a fixed port, but it is '%s'", port);
    return new Application.Http(
        Integer.parseInt(port),
        ("/" + live).replaceAll("/+", "/"),
        ("/" + ready).replaceAll("/+", "/"));
  }
}
