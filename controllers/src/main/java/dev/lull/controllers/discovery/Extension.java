package dev.lull.controllers.discovery;

import dev.lull.discovery.ApiCatalog;
import dev.lull.discovery.ApiGroupVersion;
import dev.lull.discovery.DiscoverySource;
import dev.lull.model.ApiException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One extension server, and its last answer to {@code /apis}.
 *
 * <p>Only that answer is kept here, because only it speaks for the whole server. A legacy document
 * speaks for one group-version: kept here, it would make that one's siblings look empty.
 */
final class Extension implements AutoCloseable {
  private final Supplier<DiscoverySource> opener;
  private final Duration timeLimit;
  private final Supplier<Duration> clock;
  private final List<Runnable> waiting = new ArrayList<>();
  private @Nullable DiscoverySource source;
  private @Nullable Answer last;
  private boolean asking;

  Extension(Supplier<DiscoverySource> opener, Duration timeLimit, Supplier<Duration> clock) {
    this.opener = opener;
    this.timeLimit = timeLimit;
    this.clock = clock;
  }

  /**
   * What came of asking {@code /apis}.
   *
   * @param catalog failed if the request did; empty if the server has only legacy documents
   */
  record Answer(Duration asked, Duration answered, Optional<ApiCatalog> catalog) {
    /** Whether it gives no resources for this group-version, nor a way to get them. */
    boolean lacks(String group, String version) {
      return catalog.map(all -> pick(all, group, version).doubt().isPresent()).orElse(false);
    }
  }

  /**
   * The last answer if it will do, and else a new one.
   *
   * @return empty if someone else is asking; {@code wake} then runs when they have finished, so
   *     that a server that hangs holds one worker and not one for each of its APIServices
   */
  Optional<Answer> answer(Predicate<Answer> willDo, Runnable wake) {
    synchronized (this) {
      if (asking) {
        waiting.add(wake);
        return Optional.empty();
      }
      if (last != null && willDo.test(last)) {
        return Optional.of(last);
      }
      asking = true;
    }
    Answer fresh = null;
    try {
      Duration asked = clock.get();
      Optional<ApiCatalog> catalog = askForAggregated();
      fresh = new Answer(asked, clock.get(), catalog);
      return Optional.of(fresh);
    } finally {
      finish(fresh).forEach(Runnable::run);
    }
  }

  /** One group-version: from the answer if that is aggregated, and else from its own document. */
  ApiGroupVersion groupVersion(Answer answer, String group, String version) {
    try {
      return answer
          .catalog
          .map(all -> pick(all, group, version))
          .orElseGet(() -> source().legacy(group, version, timeLimit));
    } catch (ApiException e) {
      return ApiGroupVersion.unknown(group, version, String.valueOf(e.getMessage()));
    }
  }

  @Override
  public void close() {
    DiscoverySource open;
    synchronized (this) {
      open = source;
    }
    if (open != null) {
      open.close();
    }
  }

  private Optional<ApiCatalog> askForAggregated() {
    try {
      return source().aggregated(timeLimit);
    } catch (ApiException | IllegalArgumentException e) {
      return Optional.of(ApiCatalog.unknown().failed(String.valueOf(e.getMessage())));
    }
  }

  private synchronized List<Runnable> finish(@Nullable Answer fresh) {
    last = fresh;
    asking = false;
    List<Runnable> toWake = List.copyOf(waiting);
    waiting.clear();
    return toWake;
  }

  private synchronized DiscoverySource source() {
    if (source == null) {
      source = opener.get();
    }
    return source;
  }

  private static ApiGroupVersion pick(ApiCatalog all, String group, String version) {
    return all.groupVersion(group + "/" + version)
        .orElseGet(
            () ->
                ApiGroupVersion.unknown(
                    group, version, all.failure().orElse("Its server does not list it")));
  }
}
