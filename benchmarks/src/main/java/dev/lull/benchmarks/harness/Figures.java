package dev.lull.benchmarks.harness;

import com.google.common.math.Quantiles;
import java.math.BigDecimal;
import java.math.MathContext;
import java.text.NumberFormat;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** Numbers as the report spells them: to three digits, with their spread. */
final class Figures {
  private Figures() {}

  static String of(double value) {
    NumberFormat format = NumberFormat.getInstance(Locale.US);
    format.setMaximumFractionDigits(6);
    return Double.isFinite(value)
        ? format.format(new BigDecimal(value, new MathContext(3)))
        : format.format(value);
  }

  /** The median, then the lowest and highest unless they look alike. */
  static String of(List<Double> values) {
    if (values.isEmpty()) {
      return "";
    }
    String lowest = of(Collections.min(values));
    String highest = of(Collections.max(values));
    return of(median(values)) + (lowest.equals(highest) ? "" : " (" + lowest + "–" + highest + ")");
  }

  static double median(List<Double> values) {
    return Quantiles.median().compute(values);
  }
}
