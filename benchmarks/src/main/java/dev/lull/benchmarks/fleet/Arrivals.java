package dev.lull.benchmarks.fleet;

import static com.google.common.base.Preconditions.checkState;

import dev.lull.testkit.TestCluster;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Times how long an edition takes to reach real members, by watching their ConfigMaps. */
final class Arrivals implements AutoCloseable {
  private record Awaited(String text, Set<TestCluster> reached, CountDownLatch missing) {
    Awaited(String edition, int members) {
      this('"' + edition + '"', ConcurrentHashMap.newKeySet(), new CountDownLatch(members));
    }
  }

  private final List<Stream<String>> watches = new ArrayList<>();
  private volatile Awaited awaited = new Awaited("", 0);

  Arrivals(Servers members) throws IOException, InterruptedException {
    for (TestCluster member : members.all()) {
      HttpRequest watch =
          HttpRequest.newBuilder(member.url().resolve("/api/v1/configmaps?watch&resourceVersion=0"))
              .header("Authorization", "Bearer " + member.kubeconfig().token())
              .build();
      HttpResponse<Stream<String>> response =
          HttpClient.newBuilder()
              .sslContext(member.authority().sslContext())
              .build()
              .send(watch, HttpResponse.BodyHandlers.ofLines());
      checkState(response.statusCode() == 200, "%s refuses a watch: %s", member, response);
      watches.add(response.body());
      Thread reader = new Thread(() -> response.body().forEach(event -> saw(member, event)));
      reader.setDaemon(true);
      reader.setUncaughtExceptionHandler((thread, closed) -> {});
      reader.start();
    }
  }

  private void saw(TestCluster member, String event) {
    Awaited now = awaited;
    if (event.contains(now.text) && now.reached.add(member)) {
      now.missing.countDown();
    }
  }

  /** From the beginning of an action until the last member has the edition. */
  double millis(String edition, Runnable action) throws InterruptedException {
    Awaited next = new Awaited(edition, watches.size());
    awaited = next;
    long began = System.nanoTime();
    action.run();
    checkState(
        next.missing.await(2, TimeUnit.MINUTES), "%s reached only %s", edition, next.reached);
    return (System.nanoTime() - began) / 1e6;
  }

  @Override
  public void close() {
    watches.forEach(Stream::close);
  }
}
