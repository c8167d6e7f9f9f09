package dev.lull.controllers.fleet.catalog;

import static com.google.common.base.Preconditions.checkArgument;

import dev.lull.Cluster;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.api.PullNames;
import dev.lull.controllers.fleet.api.StatusText;
import dev.lull.controllers.fleet.store.StateSecrets;
import dev.lull.discovery.ApiCatalog;
import dev.lull.discovery.ApiGroupVersion;
import dev.lull.model.Json;
import dev.lull.model.Key;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** A member's catalog as gzipped JSON in base64, which is how a Secret's data spells a value. */
public final class ReportedApis {
  /** The key in the data of the member's report. */
  public static final String KEY = "apis";

  static final int MOST_CHARACTERS = 128 << 10;
  private static final int MOST_JSON_BYTES = 2 << 20;
  private static final Pattern NAME = Pattern.compile("[-.\\w]{0,253}");

  private record Report(@Nullable String failure, @Nullable List<Served> groupVersions) {}

  private record Served(
      @Nullable String group,
      @Nullable String version,
      @Nullable List<ApiGroupVersion.Entry> entries,
      @Nullable String doubt) {}

  private ReportedApis() {}

  /**
   * At most 128 KiB, and equal for equal catalogs. To fit, the largest group-versions lose their
   * resources and are marked stale.
   */
  public static String encode(ApiCatalog catalog) {
    List<ApiGroupVersion> kept = new ArrayList<>(catalog.groupVersions());
    List<ApiGroupVersion> largestFirst =
        kept.stream()
            .sorted(Comparator.comparingInt((ApiGroupVersion each) -> -each.entries().size()))
            .toList();
    for (int emptied = 0; ; ) {
      Optional<String> text = pack(catalog.failure(), kept);
      if (text.isPresent()) {
        return text.get();
      }
      if (emptied == kept.size()) {
        return pack(Optional.of("It serves too many APIs to report"), List.of()).orElseThrow();
      }
      // Twice as many each time, since each try packs them all.
      for (int end = Math.min(kept.size(), 2 * emptied + 1); emptied < end; emptied++) {
        ApiGroupVersion large = largestFirst.get(emptied);
        kept.set(
            catalog.groupVersions().indexOf(large),
            ApiGroupVersion.unknown(large.group(), large.version(), "Too large to report"));
      }
    }
  }

  /**
   * What a pulling member last reported. All of it is in doubt unless the member is Ready.
   *
   * @param namespace the agent's, on the hub
   */
  public static ApiCatalog of(Cluster hub, String namespace, MemberCluster member) {
    Key report = Key.of(namespace, PullNames.report(member.metadata().name()));
    ApiCatalog reported =
        decode(
            hub.getLive(StateSecrets.SECRET, report)
                .map(secret -> secret.tree().path("data").path(KEY).asString(""))
                .orElse(""));
    return member.status().ready() || reported.failure().isPresent()
        ? reported
        : reported.failed("It is not Ready, so its last report may be out of date");
  }

  /** Never fails: for text that {@link #encode} cannot have made, everything is in doubt. */
  public static ApiCatalog decode(String text) {
    if (text.isEmpty()) {
      return ApiCatalog.unknown().failed("It has not reported its APIs");
    }
    try {
      Report report = Json.MAPPER.readValue(unpack(text), Report.class);
      ApiCatalog catalog =
          ApiCatalog.of(
              present(present(report).groupVersions()).stream()
                  .map(ReportedApis::checked)
                  .toList());
      Optional<String> failure = reason(report.failure());
      checkArgument(failure.isPresent() || !catalog.groupVersions().isEmpty());
      return failure.map(catalog::failed).orElse(catalog);
    } catch (IOException | JacksonException | IllegalArgumentException e) {
      return ApiCatalog.unknown().failed("Its report of its APIs is damaged or too large");
    }
  }

  private static Optional<String> pack(Optional<String> failure, List<ApiGroupVersion> served) {
    byte[] json =
        Json.MAPPER.writeValueAsBytes(
            new Report(
                failure.map(StatusText::abbreviate).orElse(null),
                served.stream()
                    .map(
                        each ->
                            new Served(
                                each.group(),
                                each.version(),
                                each.entries(),
                                each.doubt().map(StatusText::abbreviate).orElse(null)))
                    .toList()));
    if (json.length > MOST_JSON_BYTES) {
      return Optional.empty();
    }
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Optional.of(Base64.getEncoder().encodeToString(packed.toByteArray()))
        .filter(text -> text.length() <= MOST_CHARACTERS);
  }

  private static byte[] unpack(String text) throws IOException {
    checkArgument(text.length() <= MOST_CHARACTERS);
    try (InputStream in =
        new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(text)))) {
      byte[] json = in.readNBytes(MOST_JSON_BYTES + 1);
      checkArgument(json.length <= MOST_JSON_BYTES);
      return json;
    }
  }

  private static ApiGroupVersion checked(@Nullable Served given) {
    Served served = present(given);
    List<ApiGroupVersion.Entry> entries = present(served.entries());
    entries.forEach(entry -> checkArgument(isName(present(entry).responseKind().kind())));
    String group = present(served.group());
    String version = present(served.version());
    checkArgument(isName(group) && isName(version) && !version.isEmpty());
    return new ApiGroupVersion(group, version, entries, reason(served.doubt()));
  }

  private static boolean isName(String text) {
    return NAME.matcher(text).matches();
  }

  private static Optional<String> reason(@Nullable String text) {
    return Optional.ofNullable(text).map(StatusText::abbreviate);
  }

  private static <T> T present(@Nullable T value) {
    if (value == null) {
      throw new IllegalArgumentException("A part is missing");
    }
    return value;
  }
}
