package dev.lull.internal.runtime;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.lull.Controller;
import java.lang.reflect.Proxy;
import java.util.regex.Pattern;

/** The names of controllers and field managers, which end up in annotation keys. */
final class ControllerNames {
  private static final Pattern VALID = Pattern.compile("[a-z0-9]([-a-z0-9.]{0,52}[a-z0-9])?");

  private static final Pattern WORD_BREAK =
      Pattern.compile("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])");

  /** Proxy generators put one of these in their classes' names, and no valid name has either. */
  private static final CharMatcher GENERATED = CharMatcher.anyOf("$_");

  private ControllerNames() {}

  /** The class that the author wrote, behind any proxy or generated subclass. */
  static Class<?> authorsClass(Controller<?> controller) {
    Class<?> type = requireNonNullElse(controller.controllerClass(), controller.getClass());
    while ((type.isHidden() || type.isSynthetic() || GENERATED.matchesAnyOf(type.getSimpleName()))
        && Controller.class.isAssignableFrom(type.getSuperclass())) {
      type = type.getSuperclass();
    }
    return type;
  }

  /** The default name, as {@code site-builder}; empty for a class that has no name of its own. */
  static String of(Class<?> type) {
    return type.isHidden() || Proxy.isProxyClass(type)
        ? ""
        : Ascii.toLowerCase(WORD_BREAK.matcher(type.getSimpleName()).replaceAll("-"));
  }

  static String checked(String what, String name) {
    checkArgument(
        VALID.matcher(name).matches(),
        "The %s '%s' must be 1 to 54 lower-case letters, digits, dots and inner hyphens",
        what,
        name);
    return name;
  }
}
