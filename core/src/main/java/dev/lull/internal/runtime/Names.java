package dev.lull.internal.runtime;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.regex.Pattern;

/** The names of controllers and field managers, which end up in annotation keys. */
final class Names {
  private static final Pattern VALID = Pattern.compile("[a-z0-9]([-a-z0-9.]{0,52}[a-z0-9])?");

  private Names() {}

  static String checked(String what, String name) {
    checkArgument(
        VALID.matcher(name).matches(),
        "The %s '%s' must be 1 to 54 lower-case letters, digits, dots and inner hyphens",
        what,
        name);
    return name;
  }
}
