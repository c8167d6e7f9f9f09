package dev.lull.reliability.stage;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.lull.testkit.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** An etcd that lasts as long as the JVM, and that can be read, restored and declared full. */
public final class Etcd {
  private static final JsonMapper JSON = new JsonMapper();

  /** In base64: from the zero byte, with no end. */
  private static final String ALL_KEYS = "\"key\": \"AA==\", \"range_end\": \"AA==\"";

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Path folder;
  private final Path data;
  private final URI url;
  private volatile Program program;

  Etcd() throws IOException {
    folder = Files.createTempDirectory(Stage.report(""), "etcd-");
    data = folder.resolve("data");
    url = Stage.freeAddress();
    start();
    Runtime.getRuntime().addShutdownHook(new Thread(this::discard));
  }

  private void start() throws IOException {
    program =
        new Program(
            List.of(
                Programs.find().etcd().toString(),
                "--data-dir=" + data,
                "--listen-client-urls=" + url,
                "--advertise-client-urls=" + url,
                "--listen-peer-urls=" + Stage.freeAddress(),
                "--experimental-watch-progress-notify-interval=5s",
                "--unsafe-no-fsync"),
            folder.resolve("etcd.log"));
    Stage.patiently("etcd answers").ignoreExceptions().until(() -> revision() > 0);
  }

  URI url() {
    return url;
  }

  /** The number of its latest change. */
  long revision() {
    return number(call("kv/range", "{\"key\": \"AA==\"}").at("/header/revision"));
  }

  /** Every key with its value. */
  List<JsonNode> everything() {
    return call("kv/range", "{" + ALL_KEYS + "}").path("kvs").valueStream().toList();
  }

  /** Batches of the events that follow a revision, until it stops. */
  Stream<JsonNode> watchAfter(long revision) {
    String request = "{\"create_request\": {%s, \"start_revision\": %d, \"prev_kv\": true}}";
    return post("watch", request.formatted(ALL_KEYS, revision + 1))
        .map(line -> JSON.readTree(line).at("/result/events"));
  }

  /** Copies its files while it is frozen, in place of the last copy. */
  void takeSnapshot() {
    delete(snapshot());
    program.signal("STOP");
    try {
      Program.run(List.of("cp", "-Rp", data.toString(), snapshot().toString()));
    } finally {
      program.signal("CONT");
    }
  }

  /** Starts again from the snapshot, and uses that up. Its revision goes back too. */
  void restore() {
    program.close();
    try {
      delete(data);
      Files.move(snapshot(), data);
      start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Raises the alarm that a spent quota raises. From then on it only reads and deletes. */
  public void runOutOfSpace() {
    alarm("ACTIVATE");
  }

  /** Does what etcd's manual prescribes for a spent quota. */
  public void makeSpace() {
    call("kv/compaction", "{\"revision\": %d}".formatted(revision()));
    call("maintenance/defragment", "{}");
    disarm();
  }

  void disarm() {
    alarm("DEACTIVATE");
  }

  private void alarm(String action) {
    JsonNode member = call("maintenance/status", "{}").at("/header/member_id");
    call(
        "maintenance/alarm",
        "{\"action\": \"%s\", \"alarm\": \"NOSPACE\", \"memberID\": %s}".formatted(action, member));
  }

  /** Its gateway writes numbers as text. */
  static long number(JsonNode text) {
    return Long.parseLong(text.asString());
  }

  private JsonNode call(String path, String body) {
    return JSON.readTree(String.join("\n", post(path, body).toList()));
  }

  private Stream<String> post(String path, String body) {
    HttpRequest request =
        HttpRequest.newBuilder(url.resolve("/v3/" + path))
            .POST(HttpRequest.BodyPublishers.ofString(body))
            .build();
    try {
      HttpResponse<Stream<String>> response =
          http.send(request, HttpResponse.BodyHandlers.ofLines());
      checkState(response.statusCode() == 200, "etcd answered %s", response);
      return response.body();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private Path snapshot() {
    return folder.resolve("snapshot");
  }

  private void discard() {
    program.close();
    delete(folder);
  }

  private static void delete(Path path) {
    try {
      if (Files.exists(path)) {
        MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
