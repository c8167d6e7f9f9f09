package dev.lull.controllers.fleet.pull;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.lull.Cluster;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.catalog.ReportedApis;
import dev.lull.controllers.fleet.member.ServedMember;
import dev.lull.controllers.fleet.model.MemberScope;
import dev.lull.controllers.fleet.model.Reports;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.controllers.fleet.remote.MemberFacts;
import dev.lull.controllers.fleet.remote.MemberWork;
import dev.lull.controllers.fleet.remote.Order;
import dev.lull.controllers.fleet.remote.Question;
import dev.lull.controllers.fleet.remote.ReportSheet;
import dev.lull.controllers.fleet.remote.ReportWriter;
import dev.lull.controllers.fleet.store.StateSecrets;
import dev.lull.controllers.fleet.sync.Dispatcher;
import dev.lull.controllers.fleet.sync.MemberWorker;
import dev.lull.controllers.fleet.sync.WorkOrder;
import dev.lull.model.Key;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The work that a pulling member is doing, under one header. Its worker ends with it. */
final class LocalWork implements AutoCloseable {

  private final Cluster cluster;
  private final MemberScope scope;
  private final ServedMember served;
  private final Dispatcher dispatcher = new Dispatcher(placement -> Reports.NONE);
  private final BooleanSupplier inTouch;
  private final MemberWorker.ReportListener listener;
  private final Map<Key, HubQuestions> questions = new ConcurrentHashMap<>();

  private volatile Map<Key, Order> orders = Map.of();
  private volatile MemberWork.@Nullable Header header;

  /**
   * Finds out which cluster this is, and does nothing more until it is given work.
   *
   * @param cluster the member
   * @param inTouch whether the hub answers just now
   * @param onChange hears when the member answers, or stops
   * @param listener hears when there is something to report
   */
  LocalWork(
      Cluster cluster,
      MemberScope scope,
      BooleanSupplier inTouch,
      Runnable onChange,
      MemberWorker.ReportListener listener) {
    this.cluster = cluster;
    this.scope = scope;
    this.inTouch = inTouch;
    this.listener = listener;
    this.served =
        new ServedMember(
            cluster,
            () -> {
              listener.changed(/* urgent= */ false);
              if (header == null) {
                onChange.run();
              }
            },
            onChange);
  }

  /** Empty while the member does not answer. */
  Optional<String> clusterId() {
    return served.clusterId();
  }

  /** Whether it can go on with this scope and work, or none. */
  boolean fits(MemberScope nextScope, Optional<MemberWork> work) {
    return scope.equals(nextScope)
        && (header == null || work.map(MemberWork::header).equals(Optional.of(header)));
  }

  /**
   * Hands the worker its orders. They must be for this cluster, and must {@link #fits fit}.
   *
   * @param agentNamespace in which nothing is placed
   */
  void take(MemberWork work, String agentNamespace) {
    Map<Key, Order> before = orders;
    orders = work.orders();
    for (Key placement : Sets.difference(before.keySet(), orders.keySet())) {
      questions.remove(placement);
      dispatcher.publish(placement, WorkOrder.NONE);
    }
    orders.forEach(
        (placement, order) -> {
          if (!order.equals(before.get(placement))) {
            HubQuestions asked =
                new HubQuestions(inTouch, () -> listener.changed(/* urgent= */ false));
            asked.answered(work.answers().getOrDefault(placement, List.of()));
            questions.put(placement, asked);
            dispatcher.publish(
                placement,
                new WorkOrder(
                    Map.of(cluster.name(), order.work()), () -> true, asked, order.markKey()));
            served
                .worker()
                .ifPresent(worker -> worker.resync(placement, "the hub has sent an order"));
          } else if (requireNonNull(questions.get(placement))
              .answered(work.answers().getOrDefault(placement, List.of()))) {
            served.worker().ifPresent(worker -> worker.resync(placement, "the hub has answered"));
          }
        });
    if (header == null) {
      MemberWork.Header first = work.header();
      header = first;
      served
          .serve(
              first.clusterId(), scope, first.hubId(), first.settings(agentNamespace), dispatcher)
          .listen(listener);
    }
  }

  /** Takes up the deletes that have waited for the hub. */
  void reconnected() {
    questions.forEach(
        (placement, asked) -> {
          if (!asked.open().isEmpty()) {
            served.worker().ifPresent(worker -> worker.resync(placement, "the hub answers again"));
          }
        });
  }

  Optional<MemberWorker> worker() {
    return served.worker();
  }

  /** Whether its first look at the member is still going on. */
  boolean isSettling() {
    return served.isSettling();
  }

  /** What the report has beside the worker's findings. For one thread at a time. */
  ReportWriter.Pulled extras(String renewalFailure, String trouble) {
    Map<Key, Order> current = orders;
    Set<String> marks =
        Maps.filterValues(current, order -> order.work().goal() != Work.Goal.OBSERVE)
            .keySet()
            .stream()
            .map(StateSecrets::placementId)
            .collect(Collectors.toSet());
    List<ObjectId> orphans =
        served.worker().map(it -> it.orphans(marks::contains)).orElse(List.of());
    MemberFacts facts =
        new MemberFacts(
            served.version().orElse(""),
            served.properties().orElse(null),
            orphans,
            orphans.size(),
            scope.isLimited() ? scope.describe() : "",
            renewalFailure,
            trouble);
    String apis = served.worker().isEmpty() ? "" : ReportedApis.encode(cluster.apis());
    return new ReportWriter.Pulled(facts, current, asked(current), apis);
  }

  private List<ReportSheet.Questions> asked(Map<Key, Order> current) {
    List<ReportSheet.Questions> asked = new ArrayList<>();
    int room = Question.MOST;
    for (Key placement :
        ImmutableList.sortedCopyOf(Comparator.comparing(Key::toString), current.keySet())) {
      List<Question> open =
          Stream.ofNullable(questions.get(placement))
              .flatMap(it -> it.open().stream())
              .limit(room)
              .toList();
      if (!open.isEmpty()) {
        asked.add(
            new ReportSheet.Questions(
                placement, requireNonNull(current.get(placement)).token(), open));
        room -= open.size();
      }
    }
    return asked;
  }

  /** Ends every watch and pass, and waits for them. */
  @Override
  public void close() {
    cluster.close();
  }
}
