package dev.lull.maven;

import com.google.errorprone.annotations.FormatMethod;

/** A mistake in the project. The message names it and the fix, so no stack trace is shown. */
final class BuildFailure extends RuntimeException {
  @FormatMethod
  BuildFailure(String format, Object... arguments) {
    super(format.formatted(arguments));
  }

  @FormatMethod
  static void check(boolean holds, String format, Object... arguments) {
    if (!holds) {
      throw new BuildFailure(format, arguments);
    }
  }
}
