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
 * <p>Legacy documents are not kept. Each covers one group-version, so reusing it would make the
 * server's other group-versions look empty.
 */
final class ExtensionClient implements AutoCloseable {
  private final Supplier<DiscoverySource> opener;
  private final Duration timeLimit;
  private final Supplier<Duration> clock;
  private final List<Runnable> waiting = new ArrayList<>();
  private @Nullable DiscoverySource source;
  private @Nullable RootDocument last;
  private boolean asking;

  ExtensionClient(Supplier<DiscoverySource> opener, Duration timeLimit, Supplier<Duration> clock) {
    this.opener = opener;
    this.timeLimit = timeLimit;
    this.clock = clock;
  }

  /**
   * What came of asking {@code /apis}.
   *
   * @param catalog failed if the request did; empty if the server has only legacy documents
   */
  record RootDocument(Duration asked, Duration answered, Optional<ApiCatalog> catalog) {
    /** Whether it gives no resources for this group-version, nor a way to get them. */
    boolean lacks(String group, String version) {
      return catalog.map(all -> pick(all, group, version).doubt().isPresent()).orElse(false);
    }
  }

  /**
   * The last answer if it is fresh enough, and otherwise a new one.
   *
   * @return empty if someone else is asking; {@code wake} then runs when they have finished, so
   *     that a server that hangs holds one worker and not one for each of its APIServices
   */
  Optional<RootDocument> answer(Predicate<RootDocument> isFreshEnough, Runnable wake) {
    synchronized (this) {
      if (asking) {
        waiting.add(wake);
        return Optional.empty();
      }
      if (last != null && isFreshEnough.test(last)) {
        return Optional.of(last);
      }
      asking = true;
    }
    RootDocument fresh = null;
    try {
      Duration asked = clock.get();
      Optional<ApiCatalog> catalog = askForAggregated();
      fresh = new RootDocument(asked, clock.get(), catalog);
      return Optional.of(fresh);
    } finally {
      finish(fresh).forEach(Runnable::run);
    }
  }

  /** One group-version: from the answer if that is aggregated, and else from its own document. */
  ApiGroupVersion groupVersion(RootDocument answer, String group, String version) {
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

  private synchronized List<Runnable> finish(@Nullable RootDocument fresh) {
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
