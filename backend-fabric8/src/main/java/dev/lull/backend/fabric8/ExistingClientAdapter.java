package dev.lull.backend.fabric8;

import com.google.common.base.CharMatcher;
import com.google.common.net.HttpHeaders;
import dev.lull.spi.Transport;
import dev.lull.transport.Cancellation;
import dev.lull.transport.HttpAdapter;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The application's client, on whichever HTTP implementation it has. Lull uses views of it that
 * share its connections and credentials, and closes nothing.
 */
final class ExistingClientAdapter implements HttpAdapter {
  private final KubernetesClient client;
  private final Map<String, HttpClient> viewsByUserAgent = new ConcurrentHashMap<>();

  ExistingClientAdapter(KubernetesClient client) {
    this.client = client;
  }

  @Override
  public Transport.Response send(Message message, Cancellation cancellation) throws IOException {
    String userAgent = String.join(" ", message.headers().get(HttpHeaders.USER_AGENT));
    HttpClient http = viewsByUserAgent.computeIfAbsent(userAgent, this::view);
    String server = CharMatcher.is('/').trimTrailingFrom(client.getMasterUrl().toString());
    Transport.Response response = Fabric8Calls.send(http, server, message, cancellation);
    cancellation.onCancel(((BodyStream) response.body())::close);
    return response;
  }

  private HttpClient view(String userAgent) {
    // The client's own interceptors set its User-Agent; this one runs after them.
    Interceptor restoreUserAgent =
        new Interceptor() {
          @Override
          public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
            builder.setHeader(HttpHeaders.USER_AGENT, userAgent);
          }
        };
    return client
        .getHttpClient()
        .newBuilder()
        .addOrReplaceInterceptor("lull", restoreUserAgent)
        .tag(
            new RequestConfigBuilder(client.getConfiguration().getRequestConfig())
                .withRequestRetryBackoffLimit(0)
                .build())
        .build();
  }

  @Override
  public boolean detectsSilence() {
    return false;
  }

  @Override
  public void close() {}
}
