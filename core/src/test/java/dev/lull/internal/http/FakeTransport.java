package dev.lull.internal.http;

import dev.lull.internal.thread.Scope;
import dev.lull.spi.Timings;
import dev.lull.spi.Transport;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.net.URI;
import java.time.InstantSource;
import java.util.concurrent.CountDownLatch;

/** A transport that answers in memory, on the caller's thread. */
public final class FakeTransport implements Transport {
  @FunctionalInterface
  public interface Answer {
    Response to(Request request, CountDownLatch cancelled) throws IOException;
  }

  private final Answer answer;

  private FakeTransport(Answer answer) {
    this.answer = answer;
  }

  /** Calls that get this answer, and that the rate limit never holds up. */
  public static ApiCalls calls(Scope scope, Timings timings, Answer answer) {
    return new ApiCalls(
        new FakeTransport(answer),
        new ConnectionSettings(
            "", scope, timings, InstantSource.system(), new SimpleMeterRegistry(), 1e9, () -> {}));
  }

  @Override
  public Call newCall(Request request) {
    CountDownLatch cancelled = new CountDownLatch(1);
    return new Call() {
      @Override
      public Response execute() throws IOException {
        return answer.to(request, cancelled);
      }

      @Override
      public void cancel() {
        cancelled.countDown();
      }
    };
  }

  @Override
  public URI server() {
    return URI.create("https://fake.invalid");
  }

  @Override
  public boolean detectsSilence() {
    return true;
  }

  @Override
  public void abandonConnections() {}

  @Override
  public void close() {}
}
