package dev.lull.internal.thread;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ScopeTest {
  private final Scope root = Scope.root(Duration.ofSeconds(60));

  @AfterEach
  void close() {
    root.close();
  }

  @Test
  void aTaskHasTheClassLoaderOfTheScopesCreatorWhoeverStartsIt() throws Exception {
    CompletableFuture<ClassLoader> seen = new CompletableFuture<>();
    Thread stranger =
        new Thread(
            () ->
                root.run(
                    "task", () -> seen.complete(Thread.currentThread().getContextClassLoader())));
    stranger.setContextClassLoader(ClassLoader.getPlatformClassLoader());
    stranger.start();
    assertThat(seen.get()).isSameAs(Thread.currentThread().getContextClassLoader());
  }

  @Test
  void aTaskKnowsThatItIsStoppingBeforeItsInterruptArrives() throws Exception {
    CompletableFuture<Boolean> before = new CompletableFuture<>();
    CompletableFuture<Void> unblocked = new CompletableFuture<>();
    CompletableFuture<Boolean> after = new CompletableFuture<>();
    Cancellable task =
        root.run(
            "blocked",
            () -> {
              Task.whileBlockedOn(
                  () -> {
                    unblocked.complete(null);
                    after.join();
                  });
              before.complete(Task.isStopping());
              unblocked.join();
              after.complete(Task.isStopping());
            });
    assertThat(before.get()).isFalse();

    task.cancel();

    assertThat(after.get()).isTrue();
  }

  @Test
  void theParentWaitsForATaskOfACancelledChild() throws Exception {
    Semaphore mayEnd = new Semaphore(0);
    CompletableFuture<Thread> running = new CompletableFuture<>();
    Scope child = root.child().child();
    child.run(
        "stubborn",
        () -> {
          running.complete(Thread.currentThread());
          mayEnd.acquireUninterruptibly();
        });
    Thread worker = running.get();
    child.cancel();

    Thread closer = new Thread(root::close);
    closer.start();
    await().until(() -> closer.getState() == Thread.State.TIMED_WAITING);
    mayEnd.release();
    closer.join();
    assertThat(worker.isAlive()).isFalse();
  }

  @Test
  void closingCancelsWhatIgnoresInterrupts() throws Exception {
    Semaphore socket = new Semaphore(0);
    CountDownLatch blocked = new CountDownLatch(1);
    AtomicBoolean ended = new AtomicBoolean();
    root.runParked(
        "reader",
        () -> {
          Task.whileBlockedOn(socket::release);
          blocked.countDown();
          socket.acquireUninterruptibly();
          ended.set(true);
        });
    blocked.await();
    root.close();
    assertThat(ended).isTrue();
  }

  @Test
  void nothingStartsInAClosedScope() {
    List<String> ran = new CopyOnWriteArrayList<>();
    Scope closed = root.child();
    closed.close();
    closed.run("late", () -> ran.add("task"));
    closed.child().run("late", () -> ran.add("child's task"));
    closed.after(Duration.ZERO, () -> ran.add("timer"));
    closed.onCancel(() -> ran.add("closing action"));
    root.after(Duration.ofMillis(20), () -> ran.add("later timer"));
    await().until(() -> ran.contains("later timer"));
    assertThat(ran).containsExactly("closing action", "later timer");
  }
}
