package dev.lull.agent.command;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import dev.lull.model.Key;
import java.util.List;

/** Reads an object's name as it is typed: {@code NAME}, or {@code NAMESPACE/NAME}. */
final class ObjectNames {
  private ObjectNames() {}

  /** Takes the namespace from the text, or else from {@code -n}. */
  static Key parse(String typed, String namespaceFlag) {
    List<String> parts = Splitter.on('/').splitToList(typed);
    checkArgument(
        parts.size() <= 2 && !parts.contains(""), "'%s' is neither NAME nor NAMESPACE/NAME", typed);
    if (parts.size() == 1) {
      return Key.of(namespaceFlag, typed);
    }
    checkArgument(
        namespaceFlag.isEmpty() || namespaceFlag.equals(parts.get(0)),
        "'%s' and -n %s name different namespaces",
        typed,
        namespaceFlag);
    return Key.of(parts.get(0), parts.get(1));
  }

  /**
   * A placement's name, which may follow {@code crp/} or {@code rp/}. The first ignores {@code -n}.
   */
  static Key placement(String typed, String namespaceFlag) {
    if (typed.startsWith("crp/")) {
      return parse(typed.substring("crp/".length()), "");
    }
    Key key = parse(typed.replaceFirst("^rp/", ""), namespaceFlag);
    checkArgument(!typed.startsWith("rp/") || !key.namespace().isEmpty(), "%s needs -n NS", typed);
    return key;
  }
}
