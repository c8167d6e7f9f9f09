package dev.lull.testkit;

import java.util.List;
import java.util.StringJoiner;
import java.util.function.Predicate;

/**
 * A live view of the requests that an API server has received. Each read first catches up with the
 * server, so a request that has been answered is never missed.
 *
 * <pre>{@code
 * AuditLog log = cluster.audit().mark();
 * restartTheOperator();
 * log.assertNoWrites();
 * }</pre>
 */
public final class AuditLog {
  private final AuditFile file;
  private final int start;
  private final String userAgent;
  private final Predicate<Request> filter;

  AuditLog(AuditFile file, int start, String userAgent, Predicate<Request> filter) {
    this.file = file;
    this.start = start;
    this.userAgent = userAgent;
    this.filter = filter;
  }

  /** A view of the requests that arrive from now on. */
  public AuditLog mark() {
    return new AuditLog(file, file.size(), userAgent, filter);
  }

  /** A view of the clients whose User-Agent starts so, in place of {@code lull/}; "" for all. */
  public AuditLog from(String userAgentPrefix) {
    return new AuditLog(file, start, userAgentPrefix, filter);
  }

  /** A narrower view. */
  public AuditLog where(Predicate<Request> condition) {
    return new AuditLog(file, start, userAgent, filter.and(condition));
  }

  /** The requests, in order of arrival. */
  public List<Request> requests() {
    return file.since(start).stream()
        .filter(request -> request.userAgent().startsWith(userAgent) && filter.test(request))
        .toList();
  }

  /** The writes, refused ones included, but for those to Leases. */
  public List<Request> writes() {
    return where(request -> request.isWrite() && !request.isLease()).requests();
  }

  /** The LIST requests, one for each page, but for those by which shards find each other. */
  public List<Request> lists() {
    return where(request -> request.isList() && !request.uri().contains("shard.lull.dev"))
        .requests();
  }

  /** The watches in this view that still run. The server learns of a hang-up a moment late. */
  public List<Request> openWatches() {
    return where(request -> request.isWatch() && request.open()).requests();
  }

  /** Fails, and lists them, if there are {@link #writes}. */
  public void assertNoWrites() {
    assertNone("writes", writes());
  }

  /** Fails, and lists them, if there are {@link #lists}. */
  public void assertNoLists() {
    assertNone("LIST requests", lists());
  }

  private static void assertNone(String what, List<Request> found) {
    if (!found.isEmpty()) {
      StringJoiner message = new StringJoiner("\n  ");
      message.add("Expected no " + what + ", but the server received " + found.size() + ":");
      found.stream().limit(100).forEach(request -> message.add(request.toString()));
      throw new AssertionError(message.toString());
    }
  }
}
