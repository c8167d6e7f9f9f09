package dev.lull.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Manager;
import dev.lull.Outcome;
import dev.lull.TerminalException;
import dev.lull.model.ApiException;
import dev.lull.model.Timing;
import dev.lull.testkit.Fault;
import dev.lull.testkit.Match;
import dev.lull.testkit.Relay;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** What follows a failed reconcile, and how fast a controller may go. */
abstract class RetryContract extends Scenario {
  private final List<String> attempts = new CopyOnWriteArrayList<>();

  @Test
  void aTerminalErrorIsReportedAndOnlyAnothersChangeTriesAgain() throws Exception {
    putWidget("a", "{size: -1}");
    Manager manager =
        ready(
            builder()
                .add(
                    reporting(
                        declaration -> {},
                        (widget, context) -> {
                          if (widget.size() < 0) {
                            throw new IOException(new TerminalException("negative"));
                          }
                          context.status(Widget.Status.noting("fine"));
                        })));

    // The first list, and then the echo of the status that the hook wrote.
    eventually().until(() -> count("workqueue_adds") == 2);
    manager.awaitIdle(PATIENCE);
    assertThat(attempts).containsExactly("1");
    assertThat(statusOf("a").path("note").asString()).contains("negative");
    assertThat(lastError(manager, "a")).endsWith("(not retried)");
    assertThat(count("controller_runtime_terminal_reconcile_errors")).isEqualTo(1);

    putWidget("a", "{size: 1}");
    eventually().until(() -> statusOf("a").path("note").asString().equals("fine"));
    assertThat(attempts).startsWith("1", "1");
  }

  @Test
  void attemptsEndAtTheLimitAndAConflictUsesNoneUp() throws Exception {
    putWidget("a");
    Manager manager =
        ready(
            builder()
                // Only the controller's own back-off lets this end in time.
                .timing(Timing.RETRY_MIN, Duration.ofHours(1))
                .timing(Timing.RETRY_MAX, Duration.ofHours(1))
                .add(
                    reporting(
                        declaration -> {
                          declaration.maxAttempts(3);
                          declaration.backOff(Duration.ofMillis(1), Duration.ofMillis(4));
                        },
                        (widget, context) -> {
                          if (attempts.size() == 3) {
                            throw new ApiException(409, "Conflict", "changed", List.of(), null);
                          }
                          throw new IOException("down");
                        })));

    eventually().until(() -> count("workqueue_adds") == 4);
    manager.awaitIdle(PATIENCE);
    assertThat(attempts).containsExactly("1", "2", "3 last", "3 last");
    assertThat(audit.writes()).hasSize(3);
  }

  @Test
  void aTerminalErrorIsRetriedUntilItsStatusIsStored() throws Exception {
    putWidget("a");
    Relay relay = httpRelay();
    relay.on(Match.write()).times(2).inject(Fault.status(500));
    Step failing =
        (widget, context) -> {
          throw new TerminalException("invalid");
        };
    Manager manager = ready(builder(relay.kubeconfig()).add(reporting(declaration -> {}, failing)));

    eventually().until(() -> statusOf("a").has("note"));
    manager.awaitIdle(PATIENCE);
    assertThat(attempts).containsExactly("1", "2", "3");
  }

  @Test
  void aLimitForEachObjectHoldsUpNoOther() throws Exception {
    putWidget("a");
    List<String> seen = new CopyOnWriteArrayList<>();
    ready(
        builder()
            .add(
                controller(
                    declaration -> declaration.rateLimitPerObject(1, Duration.ofHours(1)),
                    (widget, context) -> seen.add(context.key().name()))));
    eventually().until(() -> seen.contains("a"));

    putWidget("a", "{size: 2}");
    putWidget("b");

    eventually().until(() -> seen.contains("b") && count("controller_runtime_reconcile") == 2);
    assertThat(seen).containsExactly("a", "b");
  }

  @Test
  void aLimitForTheControllerKeepsTheRestQueued() throws Exception {
    List.of("a", "b", "c").forEach(this::putWidget);
    Set<String> seen = ConcurrentHashMap.newKeySet();
    Step noting = (widget, context) -> seen.add(context.key().name());
    Manager slow =
        ready(builder().add(controller(each -> each.rateLimit(2, Duration.ofHours(1)), noting)));
    eventually()
        .until(() -> count("workqueue_adds") == 3 && count("controller_runtime_reconcile") == 2);
    assertThat(meters.get("workqueue_depth").gauge().value()).isEqualTo(1);
    slow.close();

    seen.clear();
    ready(builder().add(controller(each -> each.rateLimit(1, Duration.ofMillis(20)), noting)));
    eventually().until(() -> seen.size() == 3);
  }

  /** A controller whose error hook writes another status each time. */
  private Controller<Widget> reporting(Consumer<Declaration<Widget>> more, Step step) {
    return new Controller<>() {
      @Override
      public void declare(Declaration<Widget> declaration) {
        declaration.reconciles(widgets);
        more.accept(declaration);
      }

      @Override
      public Outcome reconcile(Widget widget, Context<Widget> context) throws Exception {
        attempts.add(context.attempt() + (context.isLastAttempt() ? " last" : ""));
        step.run(widget, context);
        return Outcome.done();
      }

      @Override
      public void onError(Widget widget, Exception error, Context<Widget> context) {
        context.status(Widget.Status.noting(attempts.size() + ": " + error.getMessage()));
      }
    };
  }
}
