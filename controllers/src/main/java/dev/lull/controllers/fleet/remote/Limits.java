package dev.lull.controllers.fleet.remote;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.primitives.Ints;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.model.Kind;
import java.util.Collection;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Cuts what a member reports to what a status can take. A placement's status is one write for all
 * of its members, so one member must not be able to make the hub refuse it.
 */
final class Limits {
  static final int NAME = 512;
  static final int MESSAGE = 1_024;
  static final int LISTED = 20;

  private static final int COUNT = 1_000_000;
  private static final int STATUS_DEPTH = 32;
  private static final Pattern REASON = Pattern.compile("[A-Za-z][A-Za-z0-9_]{0,63}");

  private Limits() {}

  /** Half of a surrogate pair would be stored as something else than was sent. */
  static String text(@Nullable String text, int most) {
    String given = Strings.nullToEmpty(text);
    return new String(given.substring(0, Math.min(most, given.length())).getBytes(UTF_8), UTF_8);
  }

  static String reason(@Nullable String reason) {
    return reason != null && REASON.matcher(reason).matches() ? reason : "Refused";
  }

  static int count(int count) {
    return Ints.constrainToRange(count, 0, COUNT);
  }

  static ObjectId id(@Nullable ObjectId id) {
    ObjectId given = present(id);
    Kind kind =
        new Kind(text(given.group(), NAME), text(given.version(), NAME), text(given.kind(), NAME));
    return ObjectId.of(kind, text(given.namespace(), NAME), text(given.name(), NAME));
  }

  static <T> T present(@Nullable T part) {
    checkArgument(part != null, "A part is missing");
    return part;
  }

  static <T> List<T> list(@Nullable Collection<T> given, int most, UnaryOperator<T> limit) {
    return given == null || given.isEmpty()
        ? List.of()
        : given.stream().limit(most).map(each -> limit.apply(present(each))).toList();
  }

  /** Whether an API server would store this tree: it has no number or depth that one refuses. */
  static boolean isStorable(JsonNode tree) {
    return isStorable(tree, STATUS_DEPTH);
  }

  private static boolean isStorable(JsonNode node, int depth) {
    if (node.isNumber()) {
      return node.isIntegralNumber()
          ? node.canConvertToLong()
          : Double.isFinite(node.decimalValue().doubleValue());
    }
    return depth > 0 && node.valueStream().allMatch(child -> isStorable(child, depth - 1));
  }
}
