package dev.lull.controllers.identity;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The head of an HTTP request. A body is never read.
 *
 * @param headers by lower-case name; the values of a repeated one are joined by commas
 */
record Question(
    String method, String path, Map<String, String> parameters, Map<String, String> headers) {
  private static final Pattern REQUEST_LINE =
      Pattern.compile("([A-Z]+) ([^ ?]+)(?:\\?([^ ]*))? HTTP/1\\.[01]");
  private static final Pattern HEADER =
      Pattern.compile("([-!#$%&'*+.^_`|~\\w]+):(.*)", Pattern.DOTALL);

  /**
   * Parses the lines up to the first empty one.
   *
   * @throws IllegalArgumentException with a message for the caller
   */
  static Question parse(List<String> lines) {
    Matcher request = REQUEST_LINE.matcher(lines.isEmpty() ? "" : lines.get(0));
    checkArgument(request.matches(), "This is not an HTTP/1 request");
    Map<String, String> headers = new HashMap<>();
    for (String line : Iterables.skip(lines, 1)) {
      Matcher header = HEADER.matcher(line);
      checkArgument(header.matches(), "A header is malformed");
      headers.merge(
          Ascii.toLowerCase(header.group(1)), header.group(2).strip(), (a, b) -> a + "," + b);
    }
    String query = Strings.nullToEmpty(request.group(3));
    return new Question(request.group(1), request.group(2), parameters(query), headers);
  }

  /** A parameter's value, unless it is absent or empty. */
  Optional<String> parameter(String name) {
    return Optional.ofNullable(Strings.emptyToNull(parameters.get(name)));
  }

  private static Map<String, String> parameters(String query) {
    Map<String, String> parameters = new HashMap<>();
    for (String pair : Splitter.on('&').omitEmptyStrings().split(query)) {
      List<String> parts = Splitter.on('=').limit(2).splitToList(pair);
      String name = URLDecoder.decode(parts.get(0), UTF_8);
      String value = URLDecoder.decode(Iterables.get(parts, 1, ""), UTF_8);
      checkArgument(parameters.put(name, value) == null, "A parameter is given twice");
    }
    return parameters;
  }
}
