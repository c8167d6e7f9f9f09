package dev.lull.maven;

import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/** Reads the settings in Lull's builders, so that their public API needs no getters. */
final class PrivateFields {
  private PrivateFields() {}

  static @Nullable Object read(Object builder, String name) {
    try {
      Field field = builder.getClass().getDeclaredField(name);
      field.setAccessible(true);
      return field.get(builder);
    } catch (ReflectiveOperationException e) {
      throw new BuildFailure(
          "Cannot read the operator's settings (%s). Give lull-maven-plugin the version of the"
              + " project's Lull",
          e);
    }
  }
}
