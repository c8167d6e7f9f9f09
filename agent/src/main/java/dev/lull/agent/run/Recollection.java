package dev.lull.agent.run;

import dev.lull.Explanation;
import dev.lull.model.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Base64;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;

/**
 * What one replica remembers of a key.
 *
 * @param omitted how many explanations were left out for their size
 */
record Recollection(Replica replica, List<Explanation> explanations, int omitted) {
  private static final int MOST_JSON_BYTES = 16 << 20;

  /** Controllers come before their loops, so they are the last to be left out. */
  private static final Comparator<Explanation> ORDER =
      Comparator.comparing((Explanation each) -> each.kind().isEmpty())
          .thenComparing(Explanation::loop)
          .thenComparing(each -> each.key().toString());

  /** For each loop, the account of whoever ran it last. A former holder's is out of date. */
  static List<Explanation> merge(Collection<Recollection> all) {
    Map<Explanation, Explanation> latest = new TreeMap<>(ORDER);
    BinaryOperator<Explanation> later =
        BinaryOperator.maxBy(Comparator.comparing(Recollection::lastRun));
    all.forEach(one -> one.explanations().forEach(each -> latest.merge(each, each, later)));
    return List.copyOf(latest.values());
  }

  /** Empty if the text is not from {@link #pack}. */
  static Optional<Recollection> unpack(String text) {
    try (InputStream in =
        new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(text)))) {
      return Optional.ofNullable(
          Json.MAPPER
              .readerFor(Recollection.class)
              .with(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
              .<Recollection>readValue(in.readNBytes(MOST_JSON_BYTES)));
    } catch (IOException | JacksonException | IllegalArgumentException damaged) {
      return Optional.empty();
    }
  }

  /** As a value of a Secret's data, with as many explanations as fit. */
  String pack(int mostBytes) {
    byte[] json = Json.MAPPER.writeValueAsBytes(this);
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (explanations.isEmpty() || (packed.size() <= mostBytes && json.length <= MOST_JSON_BYTES)) {
      return Base64.getEncoder().encodeToString(packed.toByteArray());
    }
    List<Explanation> half =
        explanations.stream().sorted(ORDER).limit(explanations.size() / 2).toList();
    return new Recollection(replica, half, omitted + explanations.size() - half.size())
        .pack(mostBytes);
  }

  private static Instant lastRun(Explanation explanation) {
    return explanation.reconciles().stream()
        .map(Explanation.Reconcile::started)
        .max(Comparator.naturalOrder())
        .orElse(Instant.MIN);
  }
}
