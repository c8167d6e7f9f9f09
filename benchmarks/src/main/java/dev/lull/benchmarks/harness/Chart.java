package dev.lull.benchmarks.harness;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.xml.XmlEscapers;
import com.google.errorprone.annotations.FormatMethod;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** An SVG with a panel of bars for each row in which Lull has a rival. */
final class Chart {
  private static final int COLUMNS = 2;
  private static final int PANEL_WIDTH = 470;
  private static final int LABEL_WIDTH = 100;
  private static final int LONGEST_BAR = 270;
  private static final int LINE = 20;

  private final StringBuilder svg = new StringBuilder();
  private final Samples samples;

  private Chart(Samples samples) {
    this.samples = samples;
  }

  static String of(Samples samples) {
    return new Chart(samples).draw();
  }

  static boolean showsAny(Samples samples) {
    return samples.rows().stream().anyMatch(new Chart(samples)::isContest);
  }

  private String draw() {
    int top = LINE / 2;
    for (List<Row> sideBySide :
        Lists.partition(samples.rows().stream().filter(this::isContest).toList(), COLUMNS)) {
      int bottom = top;
      for (int column = 0; column < sideBySide.size(); column++) {
        bottom = Math.max(bottom, panel(sideBySide.get(column), LINE + column * PANEL_WIDTH, top));
      }
      top = bottom + LINE;
    }
    return String.format(
        Locale.ROOT,
        """
        <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="12" fill="#1f2933">
        <rect width="100%%" height="100%%" fill="#fff"/>
        %s</svg>
        """,
        LINE + COLUMNS * PANEL_WIDTH,
        top,
        svg);
  }

  private boolean isContest(Row row) {
    ListMultimap<Contender, Double> values = samples.values(row);
    return !Contender.LULL.containsAll(values.keySet()) && Collections.max(values.values()) > 0;
  }

  /** Returns where the panel ends. */
  private int panel(Row row, int left, int top) {
    ListMultimap<Contender, Double> values = samples.values(row);
    double scale = LONGEST_BAR / Collections.max(values.values());
    boolean higherIsBetter = row.goals().stream().anyMatch(Goal::higherIsBetter);
    int y = top + LINE;
    add(
        "<text x=\"%d\" y=\"%d\" font-weight=\"bold\">%s</text>",
        left, y, escaped(samples.title(row) + (higherIsBetter ? " (more is better)" : "")));
    for (Contender contender : values.keySet()) {
      List<Double> rounds = values.get(contender);
      double median = Figures.median(rounds);
      int start = left + LABEL_WIDTH;
      double lowest = start + scale * Collections.min(rounds);
      double highest = start + scale * Collections.max(rounds);
      y += LINE;
      add("<text x=\"%d\" y=\"%d\">%s</text>", left, y, contender);
      add(
          "<rect x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"14\" fill=\"%s\"/>",
          start,
          y - 11,
          scale * median,
          Contender.LULL.contains(contender) ? "#0e8a8a" : "#b8c2cc");
      add("<path d=\"M%.1f %dH%.1f\" stroke=\"#1f2933\"/>", lowest, y - 4, highest);
      add(
          "<text x=\"%.1f\" y=\"%d\">%s</text>",
          highest + 6, y, escaped(Figures.of(median) + " " + row.unit()));
    }
    return y;
  }

  @FormatMethod
  private void add(String element, Object... values) {
    svg.append(String.format(Locale.ROOT, element, values)).append('\n');
  }

  private static String escaped(String text) {
    return XmlEscapers.xmlContentEscaper().escape(text);
  }
}
