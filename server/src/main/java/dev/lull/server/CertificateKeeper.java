package dev.lull.server;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ticker;
import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Listener;
import dev.lull.RbacRule;
import dev.lull.Source;
import dev.lull.internal.connection.ClusterConnection;
import dev.lull.internal.http.ApiCalls;
import dev.lull.internal.http.ApiRequest;
import dev.lull.internal.http.TokenBucket;
import dev.lull.internal.json.ApplyBody;
import dev.lull.internal.json.Trees;
import dev.lull.model.ApiException;
import dev.lull.model.Change;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import dev.lull.model.Timing;
import dev.lull.spi.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Issues and rotates the certificate in a Secret, and keeps every {@code caBundle} in step with it.
 *
 * <p>Every replica does this, whether it leads or not: in an upgrade that brings the first webhook,
 * the old release holds the Lease until the new one is ready. Replicas cannot undo each other's
 * work, because each write is decided on live reads and carries the version that was read. While
 * nothing is to be done, which the caches show, no request is sent.
 */
final class CertificateKeeper implements CertificateSource {
  private static final Logger log = LoggerFactory.getLogger(CertificateKeeper.class);
  private static final Kind SECRET = Kind.of("v1", "Secret");
  private static final String MANAGED_BY = "app.kubernetes.io/managed-by";
  private static final Duration CHECK_EVERY = Duration.ofMinutes(1);

  /** No existing object has this version, and the server ignores it when it creates one. */
  private static final String ONLY_IF_ABSENT = "1";

  private record Write(String what, String path, String contentType, ObjectNode body) {}

  private final Cluster cluster;
  private final ApiCalls calls;
  private final WebhookEndpoint endpoint;
  private final Consumer<ServingCertificate> server;
  private final Supplier<WatchedNamespaces> watched;
  private final Key secretKey;
  private final Cache<RawObject> secrets;
  private final Map<Registration, Cache<RawObject>> registrations = new LinkedHashMap<>();
  private final Semaphore changes = new Semaphore(0);

  /** Slows a fight with something else that writes the same {@code caBundle}. */
  private final TokenBucket writeRounds = new TokenBucket(0.2, 20, Ticker.systemTicker());

  private volatile boolean starting = true;
  private volatile String problem = "it has not been read yet";
  private List<Registration> unregistered = List.of();

  CertificateKeeper(
      Cluster cluster,
      Connection connection,
      WebhookEndpoint endpoint,
      List<Registration> wanted,
      Supplier<WatchedNamespaces> watched,
      Consumer<ServingCertificate> server) {
    this.cluster = cluster;
    this.calls = ClusterConnection.of(connection).calls();
    this.endpoint = endpoint;
    this.watched = watched;
    this.server = server;
    this.secretKey = Key.of(endpoint.namespace(), endpoint.secret());
    this.secrets =
        watch(Source.of(SECRET).inNamespace(secretKey.namespace()).named(secretKey.name()));
    wanted.forEach(
        each -> registrations.put(each, watch(Source.of(each.kind()).named(each.name()))));
  }

  static List<RbacRule> rbacRules(WebhookEndpoint endpoint, List<Registration> registrations) {
    List<RbacRule> rules = new ArrayList<>();
    // An apply names its object, so even the right to create can be limited to one name.
    rules.add(
        RbacRule.of("", "secrets", "get", "list", "watch", "create", "patch")
            .inNamespace(endpoint.namespace())
            .named(endpoint.secret()));
    registrations.forEach(registration -> rules.add(registration.rule()));
    return rules;
  }

  @Override
  public Optional<String> pending() {
    return starting
        ? Optional.of("The webhooks' certificate in the Secret " + secretKey + ": " + problem)
        : Optional.empty();
  }

  @Override
  public void run() {
    try {
      for (int failures = 0; ; ) {
        changes.drainPermits();
        failures = trySync() ? 0 : Math.min(failures + 1, 8);
        Duration wait = failures == 0 ? CHECK_EVERY : Duration.ofMillis(125L << failures);
        boolean unused = changes.tryAcquire(wait.toMillis(), TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  void wake() {
    changes.release();
  }

  private boolean trySync() throws InterruptedException {
    try {
      sync();
      return true;
    } catch (RuntimeException e) {
      String cause = "" + e.getMessage();
      boolean expected =
          e instanceof ApiException api && (api.code() == 409 || api.reason().equals("Closed"));
      if (!expected && !cause.equals(problem)) {
        log.warn("The webhooks' certificate in the Secret {} is not kept up: {}", secretKey, cause);
      }
      problem = cause;
      return false;
    }
  }

  private void sync() throws InterruptedException {
    if (!secrets.freshness().isCurrent()) {
      return;
    }
    Optional<ObjectNode> secret = secrets.get(secretKey).map(RawObject::tree);
    ServingCertificate current = certificatesIn(secret).current();
    if (current != null) {
      server.accept(current);
    }
    if (!registrations.values().stream().allMatch(cache -> cache.freshness().isCurrent())) {
      return;
    }
    Map<Registration, ObjectNode> cached =
        read(each -> requireNonNull(registrations.get(each)).get(Key.of(each.name())));
    if (plan(secret, cached).isEmpty()) {
      starting = false;
      problem = "";
      reportUnregistered(cached);
      return;
    }
    TimeUnit.NANOSECONDS.sleep(writeRounds.reserve());
    // The Secret is read last. So a caBundle that is newer than it fails the write's version.
    Map<Registration, ObjectNode> live =
        read(each -> cluster.getLive(each.kind(), Key.of(each.name())));
    send(plan(cluster.getLive(SECRET, secretKey).map(RawObject::tree), live));
  }

  /** The next writes: the Secret's, or else those that publish it. */
  private List<Write> plan(Optional<ObjectNode> secret, Map<Registration, ObjectNode> objects) {
    StoredCertificates stored = certificatesIn(secret);
    List<Write> publishing = new ArrayList<>();
    objects.forEach(
        (registration, object) -> {
          ObjectNode wanted = object.deepCopy();
          for (JsonNode webhook : registration.webhooks(wanted)) {
            if (endpoint.claim(webhook, starting)) {
              webhook.withObjectProperty("clientConfig").put("caBundle", stored.caBundle());
              watched.get().addTo(webhook);
            }
          }
          if (!wanted.equals(object)) {
            publishing.add(
                patch(
                    "Updated the " + registration,
                    registration.path(),
                    object,
                    Trees.patchBetween(object, wanted)));
          }
        });
    Instant now = cluster.clock().instant();
    Rotation.Step step = Rotation.decide(stored.state(endpoint.hosts(), publishing.isEmpty()), now);
    return step == Rotation.Step.NONE
        ? publishing
        : List.of(store(secret, stored.after(step, endpoint.hosts(), now), step));
  }

  private Write store(Optional<ObjectNode> secret, StoredCertificates next, Rotation.Step step) {
    String what = "Updated the Secret " + secretKey + " (" + step + ")";
    String path = "/api/v1/namespaces/" + secretKey.namespace() + "/secrets/" + secretKey.name();
    ObjectNode body = Json.object().set("data", next.data());
    body.withObject("/metadata/labels").put(MANAGED_BY, endpoint.operator());
    if (secret.isPresent()) {
      return patch(what, path, secret.get(), body);
    }
    body.put("apiVersion", "v1").put("kind", "Secret").put("type", "kubernetes.io/tls");
    body.withObjectProperty("data").removeNulls();
    body.withObjectProperty("metadata")
        .put("name", secretKey.name())
        .put("resourceVersion", ONLY_IF_ABSENT);
    return new Write(what, path, ApplyBody.CONTENT_TYPE, body);
  }

  private static Write patch(String what, String path, ObjectNode read, ObjectNode patch) {
    patch
        .withObjectProperty("metadata")
        .set("resourceVersion", read.at("/metadata/resourceVersion"));
    return new Write(what, path, "application/merge-patch+json", patch);
  }

  /** Tries every write, so that one object's trouble does not hold up the others. */
  private void send(List<Write> writes) {
    List<ApiException> failures = new ArrayList<>();
    for (Write write : writes) {
      try {
        ObjectNode written = send(write.path(), write.contentType(), write.body());
        log.info("{}", write.what());
        disown(write.path(), written);
      } catch (ApiException e) {
        failures.add(e);
      }
    }
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
  }

  private ObjectNode send(String path, String contentType, JsonNode body) {
    String target = path + "?fieldManager=" + endpoint.service();
    return calls.fetchTree(
        ApiRequest.write("PATCH", target, body, calls.time(Timing.REQUEST_TIMEOUT))
            .with("Content-Type", contentType)
            .in(ApiRequest.Lane.READ)); // Rate-limited, but open to a standby.
  }

  /**
   * Gives up the fields that the manifests state too, or a server-side apply of those would
   * conflict. A write always takes what it changes, so this needs one of its own.
   */
  private void disown(String path, ObjectNode written) {
    JsonNode managers = written.at("/metadata/managedFields");
    for (int i = 0; i < managers.size(); i++) {
      JsonNode entry = managers.path(i);
      if (entry.path("manager").asString("").equals(endpoint.service())
          && (entry.findValue("f:namespaceSelector") != null || entry.findValue("f:url") != null)) {
        String place = "/metadata/managedFields/" + i;
        ArrayNode patch = Json.MAPPER.createArrayNode();
        patch.addObject().put("op", "test").put("path", place).set("value", entry);
        patch.addObject().put("op", "remove").put("path", place);
        try {
          send(path, "application/json-patch+json", patch);
        } catch (ApiException e) {
          log.warn(
              "A server-side apply of {} may need --force-conflicts: {}", path, e.getMessage());
        }
        return;
      }
    }
  }

  private StoredCertificates certificatesIn(Optional<ObjectNode> secret) {
    ObjectNode object = secret.orElseGet(Json::object);
    checkState(
        object.path("data").isEmpty()
            || object
                .at("/metadata/labels")
                .path(MANAGED_BY)
                .asString("")
                .equals(endpoint.operator()),
        "something else made that Secret. Delete it, or mount it and use Operator.certificateFiles");
    return StoredCertificates.read(object.path("data"));
  }

  private Map<Registration, ObjectNode> read(Function<Registration, Optional<RawObject>> reader) {
    Map<Registration, ObjectNode> objects = new LinkedHashMap<>();
    for (Registration each : registrations.keySet()) {
      reader.apply(each).ifPresent(object -> objects.put(each, object.tree()));
    }
    return objects;
  }

  private void reportUnregistered(Map<Registration, ObjectNode> objects) {
    List<Registration> now =
        registrations.keySet().stream()
            .filter(
                each ->
                    each.webhooks(objects.getOrDefault(each, Json.object())).stream()
                        .noneMatch(webhook -> endpoint.claim(webhook, false)))
            .toList();
    if (!now.isEmpty() && !now.equals(unregistered)) {
      log.warn("Webhooks are not called, as these are absent or lead elsewhere: {}", now);
    }
    unregistered = now;
  }

  private Cache<RawObject> watch(Source<RawObject> source) {
    return cluster.watch(
        "webhook certificate",
        source,
        new Listener() {
          @Override
          public void changed(Change change) {
            wake();
          }

          @Override
          public void recheck() {
            wake();
          }
        });
  }
}
