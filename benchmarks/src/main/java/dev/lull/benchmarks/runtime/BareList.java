package dev.lull.benchmarks.runtime;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteStreams;
import dev.lull.benchmarks.probe.Caches;
import dev.lull.testkit.TestCluster;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URLEncoder;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;

/** Reads every page of Pods and throws it away, in a JVM that is already warm. */
final class BareList {
  private static final Pattern TOKEN = Pattern.compile("\"continue\":\"([^\"]+)\"");

  private BareList() {}

  /** The quicker of a plain list and a compressed one, which is not even inflated. */
  static double seconds(TestCluster cluster) throws IOException {
    return Math.min(seconds(cluster, "identity"), seconds(cluster, "gzip"));
  }

  private static double seconds(TestCluster cluster, String encoding) throws IOException {
    SSLSocketFactory tls = cluster.authority().sslContext().getSocketFactory();
    long began = System.nanoTime();
    String token = "";
    do {
      String query = "?limit=" + Caches.PAGE + "&continue=" + URLEncoder.encode(token, UTF_8);
      URI page = cluster.url().resolve("/api/v1/pods" + query);
      HttpsURLConnection call = (HttpsURLConnection) page.toURL().openConnection(Proxy.NO_PROXY);
      call.setSSLSocketFactory(tls);
      call.setRequestProperty("Authorization", "Bearer " + cluster.kubeconfig().token());
      call.setRequestProperty("Accept", "application/json");
      call.setRequestProperty("Accept-Encoding", encoding);
      try (InputStream body = call.getInputStream()) {
        InputStream text =
            Objects.equals(call.getContentEncoding(), "gzip") ? new GZIPInputStream(body) : body;
        String head = new String(text.readNBytes(1024), UTF_8);
        checkState(head.contains("\"items\""), "The list's metadata is not at its head");
        Matcher next = TOKEN.matcher(head);
        token = next.find() ? next.group(1) : "";
        ByteStreams.exhaust(body);
      }
    } while (!token.isEmpty());
    return (System.nanoTime() - began) / 1e9;
  }
}
