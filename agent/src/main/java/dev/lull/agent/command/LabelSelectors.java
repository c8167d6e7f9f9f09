package dev.lull.agent.command;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import dev.lull.model.LabelSelector;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a label selector as kubectl's {@code -l} takes it. */
final class LabelSelectors {
  private static final Pattern COMMA_OUTSIDE_BRACKETS = Pattern.compile(",(?![^()]*\\))");
  private static final Pattern EQUALITY = Pattern.compile("([\\w./-]+)\\s*(==?|!=)\\s*([\\w.-]*)");
  private static final Pattern SET =
      Pattern.compile("([\\w./-]+)\\s+(in|notin)\\s*\\(([\\w.,\\s-]+)\\)");
  private static final Pattern PRESENCE = Pattern.compile("(!?)\\s*([\\w./-]+)");

  private LabelSelectors() {}

  /** An empty text is refused: it is more likely an unset variable than a wish for every member. */
  static LabelSelector parse(String text) {
    return new LabelSelector(
        Map.of(),
        Splitter.on(COMMA_OUTSIDE_BRACKETS)
            .trimResults()
            .splitToStream(text)
            .map(LabelSelectors::requirement)
            .toList());
  }

  private static LabelSelector.Requirement requirement(String text) {
    Matcher equality = EQUALITY.matcher(text);
    if (equality.matches()) {
      return new LabelSelector.Requirement(
          equality.group(1),
          equality.group(2).equals("!=") ? "NotIn" : "In",
          List.of(equality.group(3)));
    }
    Matcher set = SET.matcher(text);
    if (set.matches()) {
      return new LabelSelector.Requirement(
          set.group(1),
          set.group(2).equals("in") ? "In" : "NotIn",
          Splitter.on(',').trimResults().splitToList(set.group(3)));
    }
    Matcher presence = PRESENCE.matcher(text);
    checkArgument(
        presence.matches(),
        "'%s' is no label selector; write it like env=prod, env!=test, 'env in (a,b)', gpu or '!gpu'",
        text);
    return new LabelSelector.Requirement(
        presence.group(2), presence.group(1).isEmpty() ? "Exists" : "DoesNotExist", List.of());
  }
}
