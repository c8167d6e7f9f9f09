package dev.lull.agent.run;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.lull.Cluster;
import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Loop;
import dev.lull.Outcome;
import dev.lull.RbacRule;
import dev.lull.model.Change;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Has every replica answer the questions of an {@link ExplainExchange}, and deletes one whose asker
 * has crashed.
 */
final class QuestionController implements Controller<RawObject> {
  private static final Duration LIFETIME = Duration.ofMinutes(1);

  private final ExplainExchange exchange;

  /** By this replica's clock, since the server's may differ by more than the lifetime. */
  private final Map<Key, Instant> firstSeen = new ConcurrentHashMap<>();

  /** Holds no thread while nobody asks. In a flood the askers of the oldest have given up. */
  private final ExecutorService answering =
      new ThreadPoolExecutor(
          0,
          1,
          1,
          TimeUnit.SECONDS,
          new ArrayBlockingQueue<>(16),
          new ThreadFactoryBuilder().setNameFormat("lull-explain").setDaemon(true).build(),
          new ThreadPoolExecutor.DiscardOldestPolicy());

  QuestionController(ExplainExchange exchange) {
    this.exchange = exchange;
  }

  @Override
  public void declare(Declaration<RawObject> declaration) {
    declaration.name("explain-questions");
    declaration.withoutStatus();
    declaration.reconciles(exchange.questions().metadataOnly()).writable();
    declaration.needs(
        RbacRule.of("coordination.k8s.io", "leases", "list", "watch")
            .inNamespace(exchange.namespace()));
  }

  @Override
  public void start(Cluster cluster, Loop loop) {
    cluster.watch("answers", exchange.questions().metadataOnly(), this::changed);
  }

  @Override
  public Outcome reconcile(RawObject question, Context<RawObject> context) {
    Instant now = context.cluster().clock().instant();
    Instant end = firstSeen.computeIfAbsent(context.key(), key -> now).plus(LIFETIME);
    if (now.isBefore(end)) {
      return Outcome.requeueAfter(Duration.between(now, end));
    }
    context.delete(question);
    return Outcome.done();
  }

  @Override
  public Outcome gone(Key key, Cluster cluster) {
    firstSeen.remove(key);
    return Outcome.done();
  }

  @Override
  public void released(Key key) {
    firstSeen.remove(key);
  }

  @Override
  public void stop() {
    answering.shutdownNow();
    MoreExecutors.shutdownAndAwaitTermination(answering, Duration.ofSeconds(10));
  }

  private void changed(Change change) {
    if (change.before() == null && !change.initial() && !exchange.isOwn(change.object())) {
      answering.execute(() -> exchange.answer(change.object()));
    }
  }
}
