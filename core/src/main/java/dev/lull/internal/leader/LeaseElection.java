package dev.lull.internal.leader;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.internal.http.ApiCalls;
import dev.lull.internal.http.ApiPaths;
import dev.lull.internal.http.ApiRequest;
import dev.lull.model.ApiException;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.Timing;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Takes, renews and releases a Lease.
 *
 * <p>No wall clock is trusted. Another holder's Lease expires when its own duration has passed
 * since this replica last saw it change. This replica leads only after its own write has succeeded,
 * and only until the renew deadline, counted from when that write was sent. {@link #term} reads the
 * monotonic clock itself, so writes are shut off on time even if the electing thread hangs.
 */
public final class LeaseElection implements Election {
  private static final Logger log = LoggerFactory.getLogger(LeaseElection.class);
  static final DateTimeFormatter MICRO_TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private record Term(long term, long deadline) {}

  /** Hears of leadership on the electing thread, so it must be brief. */
  public interface Observer {
    /** A term is about to begin. */
    void beforeLeading();

    /** A term began or ended, the first try is over, or the first has succeeded. */
    void leadershipChanged();
  }

  private final ApiCalls calls;
  private final Key name;
  private final String identity;
  private final Observer observer;
  private final String collection;
  private volatile @Nullable Term current;
  private volatile String problem = "";
  private volatile boolean everUsable;
  private long terms;
  private @Nullable ObjectNode lastSeen;
  private long lastChanged;

  /** An election that begins with {@link #run}. */
  public LeaseElection(ApiCalls calls, Key name, String identity, Observer observer) {
    this.calls = calls;
    this.name = name;
    this.identity = identity;
    this.observer = observer;
    this.collection = collectionIn(name.namespace());
  }

  static String collectionIn(String namespace) {
    return "/apis/coordination.k8s.io/v1/namespaces" + ApiPaths.segment(namespace) + "/leases";
  }

  @Override
  public long term() {
    Term present = current;
    return present != null && System.nanoTime() - present.deadline() < 0 ? present.term() : 0;
  }

  @Override
  public Optional<String> problem() {
    return Optional.of(problem).filter(text -> !text.isEmpty());
  }

  @Override
  public boolean wasEverUsable() {
    return everUsable;
  }

  @Override
  public void run() {
    try {
      attempt();
      observer.leadershipChanged();
      while (true) {
        TimeUnit.MILLISECONDS.sleep(calls.time(Timing.LEASE_RETRY).toMillis());
        attempt();
      }
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void release() {
    current = null;
    try {
      // Read afresh, since a renewal may have been cancelled after it was sent.
      ObjectNode lease = terms == 0 ? null : read();
      if (lease != null && holder(lease).equals(identity)) {
        lease.withObjectProperty("spec").put("holderIdentity", "").put("leaseDurationSeconds", 1);
        write(lease);
      }
    } catch (ApiException e) {
      log.warn("Lease {} was not released, and will expire: {}", name, e.getMessage());
    }
  }

  private void attempt() {
    try {
      ObjectNode lease =
          current != null && problem.isEmpty() && lastSeen != null ? lastSeen : read();
      if (lease == null || isAvailable(lease)) {
        long sent = System.nanoTime();
        observe(write(claimed(lease)));
        lead(sent + calls.time(Timing.LEASE_RENEW_DEADLINE).toNanos());
      } else {
        stepDown();
      }
      problem = "";
      markUsable();
    } catch (RuntimeException | Error e) {
      failed(e);
    }
    if (term() == 0) {
      stepDown();
    }
  }

  private void markUsable() {
    if (!everUsable) {
      everUsable = true;
      observer.leadershipChanged();
    }
  }

  private void failed(Throwable failure) {
    if (failure instanceof ApiException refusal && refusal.code() == 409) {
      lastSeen = null; // Someone else wrote first; the next attempt reads who.
      markUsable();
    } else if (!Thread.currentThread().isInterrupted()) {
      if (problem.isEmpty()) {
        log.warn("Lease {} cannot be used: {}", name, failure.getMessage());
      }
      problem = "Lease " + name + ": " + failure.getMessage();
    }
  }

  private void lead(long deadline) {
    if (term() != 0) {
      current = new Term(terms, deadline);
      return;
    }
    stepDown();
    observer.beforeLeading();
    current = new Term(++terms, deadline);
    log.info("Leading, with Lease {}", name);
    observer.leadershipChanged();
  }

  private void stepDown() {
    if (current != null) {
      current = null;
      log.warn("Lost Lease {}; standing by", name);
      observer.leadershipChanged();
    }
  }

  private boolean isAvailable(ObjectNode lease) {
    return holder(lease).isEmpty() || holder(lease).equals(identity) || hasExpired(lease);
  }

  private boolean hasExpired(ObjectNode lease) {
    long seconds = lease.at("/spec/leaseDurationSeconds").asLong(durationSeconds());
    return System.nanoTime() - lastChanged > TimeUnit.SECONDS.toNanos(seconds);
  }

  private ObjectNode claimed(@Nullable ObjectNode lease) {
    ObjectNode next = lease != null ? lease.deepCopy() : Json.object();
    next.put("apiVersion", "coordination.k8s.io/v1").put("kind", "Lease");
    next.withObjectProperty("metadata").put("name", name.name());
    String now = MICRO_TIME.format(calls.settings().clock().instant());
    ObjectNode spec = next.withObjectProperty("spec");
    if (!holder(next).equals(identity)) {
      spec.put("acquireTime", now)
          .put("leaseTransitions", spec.path("leaseTransitions").asInt(-1) + 1);
    }
    spec.put("holderIdentity", identity)
        .put("leaseDurationSeconds", durationSeconds())
        .put("renewTime", now);
    return next;
  }

  private @Nullable ObjectNode read() {
    try {
      ApiRequest request = ApiRequest.get(collection + ApiPaths.segment(name.name()), timeout());
      return observe(calls.fetchTree(request.in(ApiRequest.Lane.EXEMPT)));
    } catch (ApiException e) {
      if (e.code() != 404) {
        throw e;
      }
      // Deleting a Lease does not stop its holder, so wait that holder out all the same.
      return lastSeen != null && !isAvailable(lastSeen) ? lastSeen : null;
    }
  }

  @CanIgnoreReturnValue
  private ObjectNode write(ObjectNode lease) {
    ApiRequest request =
        lease.at("/metadata/resourceVersion").isMissingNode()
            ? ApiRequest.write("POST", collection, lease, timeout())
            : ApiRequest.write("PUT", collection + ApiPaths.segment(name.name()), lease, timeout());
    return calls.fetchTree(request.in(ApiRequest.Lane.EXEMPT));
  }

  @CanIgnoreReturnValue
  private ObjectNode observe(ObjectNode lease) {
    if (lastSeen == null || !lastSeen.path("spec").equals(lease.path("spec"))) {
      lastChanged = System.nanoTime();
    }
    lastSeen = lease;
    return lease;
  }

  /** Short enough that one hung request leaves time for another before the deadline. */
  private Duration timeout() {
    return calls.time(Timing.LEASE_RENEW_DEADLINE).dividedBy(2);
  }

  private long durationSeconds() {
    return (calls.time(Timing.LEASE_DURATION).toMillis() + 999) / 1000;
  }

  private static String holder(JsonNode lease) {
    return lease.at("/spec/holderIdentity").asString("");
  }
}
