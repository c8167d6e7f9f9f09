package dev.lull.agent.command;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.agent.command.Console.Colour;
import dev.lull.agent.text.Printable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Columns as kubectl prints them. */
final class Table {
  private record Cell(String text, Colour colour) {}

  private final List<List<Cell>> rows = new ArrayList<>();

  Table(String... headings) {
    row(headings);
  }

  /** Begins a row. */
  @CanIgnoreReturnValue
  Table row(String... cells) {
    rows.add(new ArrayList<>());
    return add(cells);
  }

  /** Adds to the last row. */
  @CanIgnoreReturnValue
  Table add(String... cells) {
    Stream.of(cells).forEach(text -> add(Colour.NONE, text));
    return this;
  }

  @CanIgnoreReturnValue
  Table add(Colour colour, String text) {
    rows.get(rows.size() - 1).add(new Cell(Printable.line(text), colour));
    return this;
  }

  void print(Console console) {
    int[] widths = new int[rows.get(0).size()];
    rows.forEach(row -> Arrays.setAll(widths, i -> Math.max(widths[i], row.get(i).text.length())));
    for (List<Cell> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        Cell cell = row.get(i);
        line.append(console.paint(cell.colour, cell.text))
            .append(" ".repeat(widths[i] - cell.text.length() + 3));
      }
      console.out().println(line.toString().stripTrailing());
    }
  }
}
