package dev.lull.maven;

import static dev.lull.maven.BuildFailure.check;

import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A framework that makes the manager from beans and properties. */
enum Framework {
  SPRING_BOOT("dev.lull.spring.LullAutoConfiguration", "true|on|yes|1", "false|off|no|0"),
  QUARKUS("dev.lull.quarkus.LullConfig", "true|on|yes|y|1", "false|off|no|n|0");

  private final String marker;
  private final String yes;
  private final String no;

  Framework(String marker, String yes, String no) {
    this.marker = marker;
    this.yes = yes;
    this.no = no;
  }

  /** The one whose Lull module is on the classpath. */
  static @Nullable Framework detect() {
    return Arrays.stream(values()).filter(it -> has(it.marker)).findFirst().orElse(null);
  }

  static boolean has(String className) {
    return Framework.class.getResource("/" + className.replace('.', '/') + ".class") != null;
  }

  /** Reads a boolean as the framework does. */
  boolean flag(String key, String value) {
    String word = value.toLowerCase(Locale.ROOT);
    check(word.matches(yes) || word.matches(no), "%s is '%s'. Write true or false", key, value);
    return word.matches(yes);
  }
}
