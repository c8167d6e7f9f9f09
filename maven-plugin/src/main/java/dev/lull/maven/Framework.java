package dev.lull.maven;

import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A framework that makes the manager from beans and properties. */
enum Framework {
  SPRING_BOOT("dev.lull.spring.LullAutoConfiguration") {
    @Override
    boolean servesProbes() {
      return has("org.springframework.boot.actuate.endpoint.annotation.Endpoint")
          && (has("org.springframework.web.servlet.DispatcherServlet")
              || has("org.springframework.web.reactive.DispatcherHandler"));
    }

    @Override
    Application.Http probes(ApplicationProperties properties) {
      String main = properties.get("server.port").orElse("8080");
      String port = properties.get("management.server.port").orElse(main);
      Optional<String> root =
          port.equals(main)
              ? properties
                  .get("server.servlet.context-path")
                  .or(() -> properties.get("spring.webflux.base-path"))
              : properties.get("management.server.base-path");
      String base = properties.get("management.endpoints.web.base-path").orElse("actuator");
      return http(port, root.orElse("") + "/" + base + "/health", "liveness", "readiness");
    }
  },

  QUARKUS("dev.lull.quarkus.LullConfig") {
    @Override
    boolean servesProbes() {
      return has("io.quarkus.smallrye.health.runtime.SmallRyeHealthRecorder");
    }

    @Override
    Application.Http probes(ApplicationProperties properties) {
      boolean apart = properties.get("quarkus.management.enabled").orElse("").equals("true");
      String port =
          apart
              ? properties.get("quarkus.management.port").orElse("9000")
              : properties.get("quarkus.http.port").orElse("8080");
      String root =
          apart
              ? properties.get("quarkus.management.root-path").orElse("q")
              : below(
                  properties.get("quarkus.http.root-path").orElse(""),
                  properties.get("quarkus.http.non-application-root-path").orElse("q"));
      String health = properties.get("quarkus.smallrye-health.root-path").orElse("health");
      return http(port, below(root, health), "live", "ready");
    }
  };

  private final String marker;

  Framework(String marker) {
    this.marker = marker;
  }

  /** The one whose Lull module is on the classpath. */
  static @Nullable Framework detect() {
    return Arrays.stream(values()).filter(it -> has(it.marker)).findFirst().orElse(null);
  }

  abstract boolean servesProbes();

  abstract Application.Http probes(ApplicationProperties properties);

  private static boolean has(String className) {
    return Framework.class.getResource("/" + className.replace('.', '/') + ".class") != null;
  }

  private static String below(String parent, String path) {
    return path.startsWith("/") ? path : parent + "/" + path;
  }

  private static Application.Http http(String port, String base, String live, String ready) {
    BuildFailure.check(
        port.matches("[1-9][0-9]{0,4}"), "The probes need a fixed port, but it is '%s'", port);
    String path = ("/" + base + "/").replaceAll("/+", "/");
    return new Application.Http(Integer.parseInt(port), path + live, path + ready);
  }
}
