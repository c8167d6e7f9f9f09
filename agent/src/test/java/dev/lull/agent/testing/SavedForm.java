package dev.lull.agent.testing;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Ways in which people and their editors save the same YAML. */
public enum SavedForm {
  CLEAN,
  CRLF,
  BYTE_ORDER_MARK,
  POWERSHELL_REDIRECT,
  COMMENTS,
  EMPTY_DOCUMENTS_AROUND,
  INDENTED,
  NO_FINAL_NEWLINE;

  public Path write(Path file, String yaml) throws IOException {
    String text =
        switch (this) {
          case CLEAN -> yaml;
          case CRLF -> yaml.replace("\n", "\r\n");
          case BYTE_ORDER_MARK -> "\uFEFF" + yaml;
          case POWERSHELL_REDIRECT -> "\uFEFF" + yaml.replace("\n", "\r\n");
          case COMMENTS -> "# Café: see the wiki\n" + yaml.replace("\n", "  # why\n\n");
          case EMPTY_DOCUMENTS_AROUND -> "---\n# Source: chart.yaml\n---\n" + yaml + "...\n---\n";
          case INDENTED ->
              yaml.lines()
                  .map(line -> line.equals("---") ? line + "\n" : line.indent(2))
                  .reduce("", String::concat);
          case NO_FINAL_NEWLINE -> yaml.stripTrailing();
        };
    return Files.writeString(file, text, this == POWERSHELL_REDIRECT ? UTF_16LE : UTF_8);
  }
}
