package dev.lull.internal.http;

import dev.lull.internal.Recent;
import dev.lull.internal.metrics.SharedMeters;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logs what a server says in {@code Warning} headers, such as a field that it dropped or an API
 * that is deprecated. Each text is logged once for a resource.
 */
final class ServerWarnings {
  private static final Logger log = LoggerFactory.getLogger(ServerWarnings.class);

  /**
   * A logger of its own, since a program that reads every kind cannot act on what it hears there.
   */
  private static final Logger readLog =
      LoggerFactory.getLogger(ServerWarnings.class.getName() + ".reads");

  private static final int REMEMBERED = 4_096;
  private static final Pattern WARNING = Pattern.compile("299 \\S+ \"((?:[^\"\\\\]++|\\\\.)*+)\"");

  /** Matches a target's group-version, and then its resource. */
  private static final Pattern RESOURCE =
      Pattern.compile("^(/api/[^/]+|/apis/[^/]+/[^/]+)(?:/namespaces/[^/?]+)?(/[^/?]+)");

  private final String cluster;
  private final SharedMeters meters;
  private final Set<String> logged = Recent.set(REMEMBERED);

  ServerWarnings(String cluster, SharedMeters meters) {
    this.cluster = cluster;
    this.meters = meters;
  }

  /** Takes one {@code Warning} header, in which a proxy may have joined several. */
  void report(ApiRequest request, String header) {
    Matcher target = RESOURCE.matcher(request.target());
    String resource = target.find() ? target.group(1) + target.group(2) : "";
    for (Matcher warning = WARNING.matcher(header); warning.find(); ) {
      String text = Failures.oneLine(warning.group(1).replaceAll("\\\\(.)", "$1"));
      if (resource.equals("/api/v1/secrets") && !text.startsWith("unknown field")) {
        text = "(not shown, since it may quote the Secret)";
      }
      if (logged.add(resource + " " + text)) {
        meters.counter("lull_server_warnings", "cluster", cluster).increment();
        (request.method().equals("GET") ? readLog : log)
            .warn(
                "The server{} warns of {}: {}",
                cluster.isEmpty() ? "" : " " + cluster,
                request,
                text);
      }
    }
  }
}
