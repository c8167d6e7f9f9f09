package dev.lull.internal.discovery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.internal.http.ApiCalls;
import dev.lull.internal.http.FakeTransport;
import dev.lull.internal.http.FakeTransport.Answer;
import dev.lull.internal.thread.Scope;
import dev.lull.model.Timing;
import dev.lull.spi.Timings;
import dev.lull.spi.Transport.Request;
import dev.lull.spi.Transport.Response;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Answers from a table of paths. */
final class FakeServer implements AutoCloseable {
  static final String CORE = aggregated(group("", version("v1", resource("pods", "Pod"))));

  final Scope scope = Scope.root(Duration.ofSeconds(30));
  final List<String> log = new CopyOnWriteArrayList<>();
  final AtomicInteger hanging = new AtomicInteger();
  final Map<Timing, Duration> timings =
      new EnumMap<>(Map.of(Timing.DISCOVERY_MIN_INTERVAL, Duration.ofMillis(1)));
  private final Map<String, Answer> answers = new ConcurrentHashMap<>();

  FakeServer() {
    serve("/readyz", 200, "ok");
  }

  private static Response response(int code, Map<String, String> headers, InputStream body) {
    return new Response(code, name -> Stream.ofNullable(headers.get(name)).toList(), body);
  }

  static String resource(String plural, String kind) {
    return "{'resource':'%s','responseKind':{'kind':'%s'},'scope':'Namespaced','verbs':['get']}"
        .formatted(plural, kind);
  }

  static String version(String name, String... resources) {
    return "{'version':'%s','resources':[%s]}".formatted(name, String.join(",", resources));
  }

  static String group(String name, String... versions) {
    return "{'metadata':{'name':'%s'},'versions':[%s]}".formatted(name, String.join(",", versions));
  }

  static String aggregated(String... groups) {
    return "{'kind':'APIGroupDiscoveryList','items':[%s]}".formatted(String.join(",", groups));
  }

  /** Turns single quotes into double ones. */
  static InputStream json(String text) {
    return new ByteArrayInputStream(text.replace('\'', '"').getBytes(UTF_8));
  }

  ApiCalls calls() {
    return FakeTransport.calls(scope, new Timings(timings), this::answer);
  }

  void serve(String path, int code, String body) {
    answers.put(path, (request, cancelled) -> response(code, Map.of(), json(body)));
  }

  void serveAggregated(String path, String body) {
    serveAggregated(path, "v2", body);
  }

  void serveAggregated(String path, String version, String body) {
    String type =
        "application/json;g=apidiscovery.k8s.io;v=" + version + ";as=APIGroupDiscoveryList";
    String etag = "\"" + body.hashCode() + "\"";
    answers.put(
        path,
        (request, cancelled) -> {
          assertThat(request.headers().get("Accept")).contains(type);
          int code = etag.equals(request.headers().get("If-None-Match")) ? 304 : 200;
          return response(
              code, Map.of("Content-Type", type, "ETag", etag), json(code == 200 ? body : ""));
        });
  }

  /** Serves a legacy cluster whose groups each have a v1 with one kind, Thing. */
  void serveLegacy(List<String> groups) {
    serve("/api", 200, "{'kind':'APIVersions','versions':['v1']}");
    serve("/api/v1", 200, "{'resources':[{'name':'pods','kind':'Pod'}]}");
    StringJoiner list = new StringJoiner(",", "{'kind':'APIGroupList','groups':[", "]}");
    for (String group : groups) {
      list.add("{'name':'" + group + "','versions':[{'version':'v1'}]}");
      serve("/apis/" + group + "/v1", 200, "{'resources':[{'name':'things','kind':'Thing'}]}");
    }
    serve("/apis", 200, list.toString());
  }

  void serveEndless(String path) {
    InputStream spaces =
        new InputStream() {
          @Override
          public int read() {
            return ' ';
          }

          @Override
          public int read(byte[] buffer, int offset, int length) {
            Arrays.fill(buffer, offset, offset + length, (byte) ' ');
            return length;
          }
        };
    answers.put(path, (request, cancelled) -> response(200, Map.of(), spaces));
  }

  /** Holds requests for a path until they are cancelled or the gate opens. */
  CountDownLatch hold(String path) {
    CountDownLatch gate = new CountDownLatch(1);
    Answer afterwards = answers.get(path);
    answers.put(
        path,
        (request, cancelled) -> {
          hanging.incrementAndGet();
          try {
            while (!gate.await(2, TimeUnit.MILLISECONDS)) {
              if (cancelled.getCount() == 0) {
                throw new InterruptedIOException();
              }
            }
          } catch (InterruptedException e) {
            throw new InterruptedIOException();
          } finally {
            hanging.decrementAndGet();
          }
          return afterwards.to(request, cancelled);
        });
    return gate;
  }

  long fetches() {
    return log.stream().filter(line -> line.startsWith("/apis ")).count();
  }

  private Response answer(Request request, CountDownLatch cancelled) throws IOException {
    Answer answer = answers.get(request.target());
    if (answer == null) {
      throw new IOException("Connection refused");
    }
    Response response = answer.to(request, cancelled);
    log.add(request.target() + " " + response.code());
    return response;
  }

  @Override
  public void close() {
    scope.close();
  }
}
