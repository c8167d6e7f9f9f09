package dev.lull.benchmarks.harness;

import static com.google.common.base.Preconditions.checkState;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** One suite's results, as Markdown tables and a chart. */
public record Report(String suite, String command, Samples whole, Samples tenth, Samples baseline) {
  /** One without a baseline. */
  public Report(String suite, String command, Samples whole, Samples tenth) {
    this(suite, command, whole, tenth, new Samples(1));
  }

  /** The tables, with the command and the hardware. */
  public String markdown() {
    List<String> lines = new ArrayList<>();
    if (Chart.showsAny(whole)) {
      lines.add("![A bar for each figure of the table below](" + chartPath() + ")");
      lines.add("");
    }
    lines.add("`" + command + "` on " + Hardware.describe() + ".");
    lines.add("Each figure is the median of its rounds, with the lowest and highest in brackets.");
    lines.add(
        "A target is judged by Lull's worse backend: a ratio by medians, a limit by the worst round.");
    lines.addAll(results());
    if (!baseline.rows().isEmpty()) {
      lines.add("");
      lines.add("The baseline, in the same run. In brackets, this build's multiple of its figure.");
      lines.addAll(comparison());
    }
    if (!tenth.rows().isEmpty()) {
      lines.add("");
      lines.add(
          "At a tenth of the size, in one round. In brackets, how many times that figure the");
      lines.add("whole size came to.");
      lines.addAll(growth());
    }
    return String.join("\n", lines) + "\n";
  }

  /** Writes the tables, the chart and every sample into a folder. */
  public void writeTo(Path folder) throws IOException {
    Files.writeString(folder.resolve(suite + ".md"), markdown());
    writeChart(folder);
    List<String> lines = new ArrayList<>();
    addSamples(lines, tenth, "");
    addSamples(lines, whole, "");
    addSamples(lines, baseline, "baseline: ");
    Files.write(folder.resolve(suite + ".tsv"), lines);
  }

  /** Replaces what stands between this suite's two markers in a page, and the page's chart. */
  public void publishIn(Path page) throws IOException {
    String text = Files.readString(page);
    String opening = "<!-- " + suite + " results -->\n";
    String closing = "<!-- end of " + suite + " results -->";
    int from = text.indexOf(opening);
    int to = text.indexOf(closing);
    checkState(0 <= from && from < to, "%s lacks the lines %s and %s", page, opening, closing);
    Files.writeString(page, text.substring(0, from) + opening + markdown() + text.substring(to));
    writeChart(page.toAbsolutePath().resolveSibling(""));
  }

  private static void addSamples(List<String> lines, Samples samples, String prefix) {
    for (Row row : samples.rows()) {
      samples
          .values(row)
          .forEach(
              (contender, value) ->
                  lines.add(
                      String.join(
                          "\t", samples.title(row), prefix + contender, "" + value, row.unit())));
    }
  }

  private void writeChart(Path folder) throws IOException {
    if (Chart.showsAny(whole)) {
      Files.createDirectories(folder.resolve("images"));
      Files.writeString(folder.resolve(chartPath()), Chart.of(whole));
    }
  }

  private String chartPath() {
    return "images/performance-" + suite + ".svg";
  }

  private List<String> results() {
    List<String> lines = heading(Stream.of("target"));
    for (Row row : whole.rows()) {
      ListMultimap<Contender, Double> samples = whole.values(row);
      lines.add(
          line(
              label(whole, row),
              whole.contenders().stream().map(each -> Figures.of(samples.get(each))),
              Stream.of(
                  row.goals().stream().map(goal -> goal.verdict(samples)).collect(joining("; ")))));
    }
    return lines;
  }

  private List<String> growth() {
    List<String> lines = heading(Stream.empty());
    for (Row row : tenth.rows()) {
      Stream<String> cells = whole.contenders().stream().map(each -> growth(tenth, row, each));
      lines.add(line(label(tenth, row), cells, Stream.empty()));
    }
    return lines;
  }

  private List<String> comparison() {
    List<String> lines = heading(Stream.of("target"));
    for (Row row : baseline.rows()) {
      Stream<String> cells = whole.contenders().stream().map(each -> growth(baseline, row, each));
      lines.add(line(label(baseline, row), cells, Stream.of(verdictOnBaseline(row))));
    }
    return lines;
  }

  private String verdictOnBaseline(Row row) {
    if (row.ofBaseline().isEmpty()) {
      return "";
    }
    ListMultimap<Contender, Double> multiples = ArrayListMultimap.create();
    ListMultimap<Contender, Double> own = whole.values(row);
    baseline
        .medians(row)
        .forEach(
            (contender, theirs) ->
                multiples.put(contender, Figures.median(own.get(contender)) / theirs));
    return Goal.atMost(row.ofBaseline().getAsDouble()).verdict(multiples);
  }

  private String growth(Samples from, Row row, Contender contender) {
    Double small = from.medians(row).get(contender);
    Double large = whole.medians(row).get(contender);
    if (small == null || large == null) {
      return "";
    }
    return Figures.of(small) + (small == 0 ? "" : " (× " + Figures.of(large / small) + ")");
  }

  private List<String> heading(Stream<String> last) {
    String titles = line("workload", whole.contenders().stream().map(Contender::toString), last);
    return new ArrayList<>(List.of("", titles, titles.replaceAll("[^|]+", "---")));
  }

  private static String label(Samples samples, Row row) {
    return samples.title(row) + (row.unit().isEmpty() ? "" : ", " + row.unit());
  }

  private static String line(String first, Stream<String> figures, Stream<String> last) {
    return Streams.concat(Stream.of(first), figures, last).collect(joining(" | ", "| ", " |"));
  }
}
