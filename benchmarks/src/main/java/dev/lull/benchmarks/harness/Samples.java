package dev.lull.benchmarks.harness;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.MultimapBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What has been measured at one scale. */
public final class Samples {
  private record Sample(String suite, Row row, Contender contender, double value) {}

  private final List<Sample> samples = new ArrayList<>();
  private final double scale;

  /** None yet, at this share of the full size. */
  public Samples(double scale) {
    this.scale = scale;
  }

  /** Those of one suite. */
  public Samples of(String suite) {
    Samples some = new Samples(scale);
    samples.stream().filter(sample -> sample.suite.equals(suite)).forEach(some.samples::add);
    return some;
  }

  void add(String suite, Row row, Contender contender, double value) {
    samples.add(new Sample(suite, row, contender, value));
  }

  int size(int full) {
    return (int) Math.max(1, Math.round(full * scale));
  }

  String title(Row row) {
    return String.format(Locale.US, row.title(), size(row.size()));
  }

  List<Row> rows() {
    return samples.stream().map(Sample::row).distinct().toList();
  }

  List<Contender> contenders() {
    return samples.stream().map(Sample::contender).distinct().sorted().toList();
  }

  ListMultimap<Contender, Double> values(Row row) {
    ListMultimap<Contender, Double> values =
        MultimapBuilder.enumKeys(Contender.class).arrayListValues().build();
    samples.stream()
        .filter(sample -> sample.row.equals(row))
        .forEach(sample -> values.put(sample.contender, sample.value));
    return values;
  }

  Map<Contender, Double> medians(Row row) {
    return Maps.transformValues(values(row).asMap(), each -> Figures.median(List.copyOf(each)));
  }
}
