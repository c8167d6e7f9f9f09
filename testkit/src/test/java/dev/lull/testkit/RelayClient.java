package dev.lull.testkit;

import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The JDK's client, so that the relay is judged by another implementation of HTTP than its own. */
final class RelayClient {
  private final HttpClient client;
  private final Kubeconfig kubeconfig;

  RelayClient(TestCluster cluster, Kubeconfig kubeconfig) {
    this.kubeconfig = kubeconfig;
    client = HttpClient.newBuilder().sslContext(cluster.authority().sslContext()).build();
  }

  <T> CompletableFuture<HttpResponse<T>> send(
      String method, String path, String body, BodyHandler<T> handler) {
    return client
        .sendAsync(
            HttpRequest.newBuilder(URI.create(kubeconfig.server() + path))
                .method(method, BodyPublishers.ofString(body))
                .header("Authorization", "Bearer " + kubeconfig.token())
                .header("User-Agent", "lull/test")
                .header("Content-Type", "application/json")
                .build(),
            handler)
        .orTimeout(60, TimeUnit.SECONDS);
  }

  CompletableFuture<HttpResponse<String>> begin(String path) {
    return send("GET", path, "", BodyHandlers.ofString());
  }

  HttpResponse<String> get(String path) {
    return begin(path).join();
  }

  HttpResponse<String> create(String collection, String name) {
    String body = "{\"metadata\":{\"name\":\"" + name + "\"}}";
    return send("POST", collection, body, BodyHandlers.ofString()).join();
  }

  Watch watch(String collection) {
    return new Watch(
        send("GET", collection + "?watch=true&resourceVersion=0", "", BodyHandlers.ofLines())
            .join());
  }

  static final class Watch {
    static final String END = "the end";

    private final BlockingQueue<String> lines = new LinkedBlockingQueue<>();
    final HttpResponse<Stream<String>> response;

    Watch(HttpResponse<Stream<String>> response) {
      this.response = response;
      TestkitResources.thread("test-watch", this::read).start();
    }

    private void read() {
      try {
        response.body().forEach(lines::add);
      } catch (UncheckedIOException e) {
        // A broken watch has ended too.
      }
      lines.add(END);
    }

    String next() throws InterruptedException {
      return lines.poll(60, TimeUnit.SECONDS);
    }

    boolean staysSilent() throws InterruptedException {
      return lines.poll(200, TimeUnit.MILLISECONDS) == null;
    }
  }
}
