package dev.lull.agent.manifest;

import static com.google.common.base.Preconditions.checkArgument;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/**
 * What a scalar without quotes means to kubectl, which follows neither YAML 1.1 nor 1.2: {@code y}
 * is true and {@code 0755} is octal, but {@code 1:30} and dates are text.
 */
public final class KubectlScalars {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final Set<String> TRUE =
      Set.of("y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE");
  private static final Set<String> FALSE =
      Set.of("n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE");
  private static final Pattern NOT_FINITE =
      Pattern.compile("[-+]?\\.(inf|Inf|INF)|\\.(nan|NaN|NAN)");
  private static final Pattern STARTS_AS_NUMBER = Pattern.compile("[-+\\d]|\\.\\d");
  private static final Pattern FLOAT =
      Pattern.compile("[-+]?(\\.\\d++|\\d++(\\.\\d*+)?)([eE][-+]?\\d++)?");

  /** After the sign, one group for each of {@link #RADIXES}. */
  private static final Pattern INTEGER =
      Pattern.compile(
          "([-+]?)(?:0[xX](\\p{XDigit}{1,64})|0[bB]([01]{1,64})|0[oO]?([0-7]{1,64})|(0|[1-9]\\d{0,19}))");

  private static final int[] RADIXES = {16, 2, 8, 10};

  private KubectlScalars() {}

  /**
   * The boolean, number or text.
   *
   * @throws IllegalArgumentException for a number that JSON cannot hold
   */
  public static JsonNode read(String text) {
    if (TRUE.contains(text) || FALSE.contains(text)) {
      return NODES.booleanNode(TRUE.contains(text));
    }
    checkArgument(!NOT_FINITE.matcher(text).matches(), "JSON has no such number; use quotes");
    if (!STARTS_AS_NUMBER.matcher(text).lookingAt()) {
      return NODES.stringNode(text);
    }
    String digits = text.replace("_", "");
    Matcher integer = INTEGER.matcher(digits);
    for (int i = 0; i < RADIXES.length && integer.matches(); i++) {
      if (integer.group(i + 2) != null) {
        BigInteger value = new BigInteger(integer.group(1) + integer.group(i + 2), RADIXES[i]);
        if (value.bitLength() < Long.SIZE) {
          return whole(value.longValue());
        } else if (value.bitLength() == Long.SIZE && value.signum() > 0) {
          return fraction(value.doubleValue());
        }
      }
    }
    double value = FLOAT.matcher(digits).matches() ? Double.parseDouble(digits) : Double.NaN;
    if (!Double.isFinite(value)) {
      return NODES.stringNode(text);
    }
    // kubectl sends 1.0 and 1e3 without a point, so they fit fields that take integers.
    return value == Math.rint(value) && Math.abs(value) < 0x1p63
        ? whole(BigDecimal.valueOf(value).longValue())
        : fraction(value);
  }

  /** Whether the text would be read as something else if it had no quotes. */
  static boolean needsQuotes(String text) {
    return NOT_FINITE.matcher(text).matches() || !read(text).isString();
  }

  /** Rounded to a double, as kubectl does, and held as a decimal, as parsed JSON is. */
  private static JsonNode fraction(double value) {
    return NODES.numberNode(BigDecimal.valueOf(value).stripTrailingZeros());
  }

  /** The node that Jackson would parse, since an int node never equals a long node. */
  private static JsonNode whole(long value) {
    return value == (int) value ? NODES.numberNode((int) value) : NODES.numberNode(value);
  }
}
