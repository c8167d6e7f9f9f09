package dev.lull.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Serves the requests of one connection to an HTTP relay. An IOException hangs up on the client.
 */
final class RelaySession {
  /** A line of a watch, or with none the end of it. */
  private record Event(@Nullable String line, long arrived, boolean broken) {}

  private final RelayConnection link;
  private final Http1Connection client;
  private final RelayRules rules;
  private final SSLContext tls;
  private final int clusterPort;
  private @Nullable Http1Connection server;

  RelaySession(
      RelayConnection link,
      Http1Connection client,
      RelayRules rules,
      SSLContext tls,
      int clusterPort) {
    this.link = link;
    this.client = client;
    this.rules = rules;
    this.tls = tls;
    this.clusterPort = clusterPort;
  }

  void serve() throws IOException, InterruptedException {
    Http1Connection.Head head;
    do {
      head = client.readHead();
      byte[] body = client.body(head).readAllBytes();
      Call call =
          new Call(
              head.word(0),
              head.word(1),
              Collections.unmodifiableMap(head.headers()),
              new String(body, UTF_8),
              Instant.now());
      rules.record(call);
      new Exchange(call, body).dispatch();
    } while (!"close".equalsIgnoreCase(head.headers().get("Connection")));
  }

  /** A reply that has begun. */
  record Answer(Http1Connection.Head head, InputStream body) {}

  /** One request, and the steps from which faults are made. */
  final class Exchange {
    final Call call;
    private final byte[] body;
    private final Set<Rule> applied = new HashSet<>();
    private String target;
    private boolean uncompressed;

    private Exchange(Call call, byte[] body) {
      this.call = call;
      this.body = body;
      this.target = call.target();
    }

    /** Applies the next rule that wants this request, or else relays it. */
    void dispatch() throws IOException, InterruptedException {
      Optional<Rule> rule =
          rules.claim(
              call, it -> it.fault().effect() instanceof Fault.OnRequest && applied.add(it));
      if (rule.isPresent() && rule.get().fault().effect() instanceof Fault.OnRequest effect) {
        effect.apply(this, rule.get());
      } else {
        relay(forward());
      }
    }

    void retarget(UnaryOperator<String> change) {
      target = change.apply(target);
    }

    Http1Connection client() {
      return client;
    }

    Answer forwardForReading() throws IOException {
      uncompressed = true;
      return forward();
    }

    Answer forward() throws IOException {
      Http1Connection.Head request =
          new Http1Connection.Head(call.method() + " " + target + " HTTP/1.1", call.headers());
      request.headers().remove("Connection");
      if (uncompressed || call.isWatch()) {
        request.headers().remove("Accept-Encoding");
      }
      if (server != null) {
        try {
          return send(server, request);
        } catch (IOException closedWhileIdle) {
          link.release(server);
        }
      }
      server = link.own(Http1Connection.connect(tls, clusterPort, Duration.ZERO));
      return send(server, request);
    }

    private Answer send(Http1Connection wire, Http1Connection.Head request) throws IOException {
      wire.send(request, body);
      Http1Connection.Head head = wire.readHead();
      boolean bodiless = call.method().equals("HEAD");
      return new Answer(head, bodiless ? InputStream.nullInputStream() : wire.body(head));
    }

    private void relay(Answer answer) throws IOException, InterruptedException {
      Map<String, String> headers = answer.head().headers();
      if (!headers.containsKey("Transfer-Encoding")) {
        client.send(answer.head(), answer.body().readAllBytes());
        return;
      }
      client.begin(answer.head());
      if (call.isWatch() && headers.getOrDefault("Content-Type", "").contains("json")) {
        relayEvents(answer.body());
      } else {
        byte[] buffer = new byte[32 * 1024];
        for (int count; (count = answer.body().read(buffer)) > 0; ) {
          client.chunk(Arrays.copyOf(buffer, count));
        }
      }
      client.chunk(new byte[0]);
    }

    /** Another thread notes when each event arrives, so that their delays do not add up. */
    private void relayEvents(InputStream stream) throws IOException, InterruptedException {
      BlockingQueue<Event> events = new LinkedBlockingQueue<>(10_000);
      link.spawn(() -> readEvents(stream, events));
      Event event;
      for (event = events.take(); event.line() != null; event = events.take()) {
        String line = event.line();
        Optional<Rule> rule = rules.claim(call, it -> it.fault().effect() instanceof Fault.OnEvent);
        if (rule.isPresent() && rule.get().fault().effect() instanceof Fault.OnEvent effect) {
          line = effect.apply(line, event.arrived(), rule.get());
        }
        if (!line.isEmpty()) {
          client.chunk((line + "\n").getBytes(UTF_8));
        }
      }
      if (event.broken()) {
        throw new EOFException("The server broke off a watch");
      }
    }
  }

  private static void readEvents(InputStream stream, BlockingQueue<Event> events)
      throws InterruptedException {
    BufferedReader lines = new BufferedReader(new InputStreamReader(stream, UTF_8));
    try {
      String line;
      do {
        line = lines.readLine();
        events.put(new Event(line, System.nanoTime(), false));
      } while (line != null);
    } catch (IOException e) {
      events.put(new Event(null, System.nanoTime(), true));
    }
  }
}
