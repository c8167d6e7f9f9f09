package dev.lull.controllers.fleet.remote;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.ImmutableSortedSet;
import dev.lull.controllers.fleet.api.ApplyStrategy;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.ReportBackStrategy;
import dev.lull.controllers.fleet.api.Strategy;
import dev.lull.controllers.fleet.kinds.ApplyOrder;
import dev.lull.controllers.fleet.model.History;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.Rendering;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@link Work} without its objects, in a form whose JSON is the same in every process. */
record Terms(
    Work.Goal goal,
    @Nullable Rendered rendering,
    ApplyStrategy applyStrategy,
    Instant since,
    History history,
    @Nullable List<Kind> kinds,
    boolean searches,
    List<ObjectId> released,
    Strategy.DeleteStrategy deleteStrategy,
    boolean bundleOnly,
    Duration unavailablePeriod,
    boolean suspended,
    boolean admitted,
    boolean inherited,
    ReportBackStrategy.@Nullable Destination reportBack) {

  private static final int TOKEN_DIGITS = 16;

  private static final Comparator<Kind> KINDS =
      Comparator.comparing(Kind::group).thenComparing(Kind::name).thenComparing(Kind::version);

  /** The members of one wave mostly have the same terms, and each decision asks for all of them. */
  private static final LoadingCache<Terms, String> TOKENS =
      CacheBuilder.newBuilder()
          .maximumSize(512)
          .build(
              CacheLoader.from(
                  terms ->
                      Item.digest(Json.MAPPER.writeValueAsBytes(terms))
                          .substring(0, TOKEN_DIGITS)));

  Terms {
    Stream.of(goal, applyStrategy, since, history, released, deleteStrategy, unavailablePeriod)
        .forEach(part -> checkArgument(part != null));
  }

  record Rendered(
      String digest, List<Failure> failures, List<ObjectId> withheld, List<ObjectId> autoscaled) {}

  record Failure(ObjectId object, String message) {}

  static Terms of(Work work) {
    return new Terms(
        work.goal(),
        work.rendering().map(Terms::rendered).orElse(null),
        work.applyStrategy(),
        work.since(),
        work.history(),
        work.kinds().map(kinds -> ImmutableList.sortedCopyOf(KINDS, kinds)).orElse(null),
        work.searches(),
        ImmutableList.sortedCopyOf(work.released()),
        work.deleteStrategy(),
        work.bundleOnly(),
        work.unavailablePeriod(),
        work.suspended(),
        work.admitted(),
        work.inherited(),
        work.reportBack().orElse(null));
  }

  private static Rendered rendered(Rendering rendering) {
    return new Rendered(
        rendering.digest(),
        ImmutableSortedMap.copyOf(rendering.failures()).entrySet().stream()
            .map(entry -> new Failure(entry.getKey(), entry.getValue()))
            .toList(),
        ImmutableList.sortedCopyOf(rendering.withheld()),
        ImmutableList.sortedCopyOf(rendering.autoscaled()));
  }

  /** Names the work in a report. It is equal for equal work. */
  String token() {
    return TOKENS.getUnchecked(this);
  }

  Work toWork(List<Item> objects) {
    return new Work(
        goal,
        Optional.ofNullable(rendering).map(found -> renderingOf(found, objects)),
        applyStrategy,
        since,
        history,
        Optional.ofNullable(kinds).map(ImmutableSet::copyOf),
        searches,
        atAnyVersion(released),
        deleteStrategy,
        bundleOnly,
        unavailablePeriod,
        suspended,
        admitted,
        inherited,
        Optional.ofNullable(reportBack));
  }

  private static Rendering renderingOf(Rendered rendered, List<Item> objects) {
    Map<ObjectId, String> failures = new TreeMap<>();
    rendered.failures().forEach(failure -> failures.put(failure.object(), failure.message()));
    return new Rendering(
        ImmutableList.sortedCopyOf(Comparator.comparing(Item::id, ApplyOrder.APPLY), objects),
        failures,
        atAnyVersion(rendered.withheld()),
        atAnyVersion(rendered.autoscaled()),
        rendered.digest());
  }

  private static Set<ObjectId> atAnyVersion(List<ObjectId> objects) {
    return ImmutableSortedSet.copyOf(ApplyOrder.APPLY, objects);
  }
}
