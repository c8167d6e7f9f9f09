package dev.lull.controllers.fleet.api;

import com.google.common.base.Strings;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads Kubernetes quantities, such as {@code 500m}, {@code 1.5Gi} and {@code 2e3}. */
public final class Quantity {
  /** The digits are bounded, so that no quantity makes arithmetic slow. */
  static final String SYNTAX =
      "^([+-]?(?:[0-9]{1,30}(?:[.][0-9]{0,30})?|[.][0-9]{1,30}))"
          + "([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$";

  private static final Pattern PATTERN = Pattern.compile(SYNTAX);

  private Quantity() {}

  /** The exact value; empty if the text is no quantity. */
  public static Optional<BigDecimal> parse(String text) {
    Matcher parts = PATTERN.matcher(text);
    return parts.matches()
        ? Optional.of(scale(new BigDecimal(parts.group(1)), Strings.nullToEmpty(parts.group(2))))
        : Optional.empty();
  }

  private static BigDecimal scale(BigDecimal number, String suffix) {
    if (suffix.endsWith("i")) {
      return number.multiply(BigDecimal.valueOf(1024).pow("KMGTPE".indexOf(suffix.charAt(0)) + 1));
    }
    return number.scaleByPowerOfTen(
        switch (suffix.length()) {
          case 0 -> 0;
          case 1 -> 3 * ("num kMGTPE".indexOf(suffix) - 3);
          default -> Integer.parseInt(suffix.substring(1));
        });
  }
}
