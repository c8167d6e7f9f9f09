package dev.lull.reliability.stage;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import dev.lull.reliability.oracle.Address;
import dev.lull.reliability.oracle.Change;
import dev.lull.reliability.oracle.History;
import dev.lull.reliability.oracle.World;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Every change on every cluster, read from the etcd that they share. Its revisions put hub and
 * members in one order with no clock. It shows what an audit log cannot: the objects that go with
 * their CRD, and the write that a killed API server had no time to log.
 */
public final class Journal {
  private static final JsonMapper JSON = new JsonMapper();

  /** What the clusters make by themselves, under names that belong to a trial. */
  private static final Set<String> NOISE = Set.of("APIService", "Event", "ServiceAccount");

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final URI etcd;
  private final World world = new World();
  private final List<Change> changes = new ArrayList<>();
  private volatile long revision;

  Journal(URI etcd) {
    this.etcd = etcd;
    Stream<String> replies =
        Stage.patiently("etcd answers")
            .ignoreException(UncheckedIOException.class)
            .until(this::watchEverything, opened -> true);
    Thread reader = new Thread(() -> follow(replies), "journal");
    reader.setDaemon(true);
    reader.start();
  }

  private void follow(Stream<String> replies) {
    try {
      replies.forEach(this::read);
    } catch (UncheckedIOException etcdHasEnded) {
      // It ends with the JVM. Were it sooner, the next catch-up would fail.
    }
  }

  /** The revision of the last change that has been read. */
  public long revision() {
    return revision;
  }

  /** The object as it was last seen. */
  public synchronized Optional<ObjectNode> find(Address address) {
    return world.find(address);
  }

  /** These objects as they were last seen. */
  public synchronized World now(Predicate<Address> scope) {
    return world.only(scope);
  }

  /** Begins a history of these objects. Each call of the result gives it up to the present. */
  public Supplier<History> record(Predicate<Address> scope) {
    catchUp();
    synchronized (this) {
      World start = now(scope);
      int first = changes.size();
      return () -> {
        catchUp();
        return new History(start, since(first, scope));
      };
    }
  }

  private synchronized List<Change> since(int first, Predicate<Address> scope) {
    return changes.stream().skip(first).filter(change -> scope.test(change.address())).toList();
  }

  private void catchUp() {
    String reply =
        post("/v3/kv/put", JSON.createObjectNode().put("key", bytes("/barrier")))
            .findFirst()
            .orElseThrow();
    long barrier = Long.parseLong(JSON.readTree(reply).at("/header/revision").asString());
    Stage.patiently("the journal catches up").until(() -> revision >= barrier);
  }

  private Stream<String> watchEverything() {
    ObjectNode request = JSON.createObjectNode();
    request
        .putObject("create_request")
        .put("key", bytes("/"))
        .put("range_end", bytes("0"))
        .put("start_revision", 1)
        .put("prev_kv", true);
    return post("/v3/watch", request);
  }

  private synchronized void read(String reply) {
    for (JsonNode event : JSON.readTree(reply).at("/result/events")) {
      long number = Long.parseLong(event.at("/kv/mod_revision").asString());
      boolean removed = event.path("type").asString("").equals("DELETE");
      JsonNode value = event.at(removed ? "/prev_kv/value" : "/kv/value");
      if (value.isString() && value.binaryValue()[0] == '{') {
        String key = new String(event.at("/kv/key").binaryValue(), UTF_8);
        String cluster = Splitter.on('/').splitToList(key).get(1);
        add(new Change(number, cluster, (ObjectNode) JSON.readTree(value.binaryValue()), removed));
      }
      revision = number;
    }
  }

  private void add(Change change) {
    String holder = "/spec/holderIdentity";
    boolean renewal =
        change.address().kind().equals("Lease")
            && world
                .find(change.address())
                .filter(before -> before.at(holder).equals(change.object().at(holder)))
                .isPresent();
    if (!NOISE.contains(change.address().kind())) {
      change.object().withObjectProperty("metadata").remove("managedFields");
      world.apply(change);
      if (!renewal) {
        changes.add(change);
      }
    }
  }

  private Stream<String> post(String path, ObjectNode body) {
    HttpRequest request =
        HttpRequest.newBuilder(etcd.resolve(path))
            .POST(HttpRequest.BodyPublishers.ofString(body.toString()))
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

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }
}
