package dev.lull.server;

import com.google.common.collect.AbstractIterator;
import dev.lull.model.Json;
import dev.lull.server.HttpListener.Plan;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.node.ObjectNode;

/** The HTTPS port that the API server calls. Until it has a certificate, handshakes fail. */
final class WebhookServer implements AutoCloseable {
  /** Room for an old and a new object of the 3 MiB that the API server accepts. */
  static final int ADMISSION_BYTES = 8 << 20;

  /** A conversion is sent a whole list at once. */
  static final int CONVERSION_BYTES = 64 << 20;

  private static final Logger log = LoggerFactory.getLogger(WebhookServer.class);
  private static final ObjectReader ITEM =
      Json.MAPPER
          .readerFor(ObjectNode.class)
          .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  private static final Duration[] BUCKETS =
      Stream.of(5, 25, 100, 500, 2_500, 10_000).map(Duration::ofMillis).toArray(Duration[]::new);

  /** A ConversionReview without its objects, which are read one at a time. */
  private record ConversionReview(@Nullable ConversionRequest request) {}

  private record ConversionRequest(@Nullable String uid, @Nullable String desiredAPIVersion) {}

  private final Webhooks webhooks;
  private final Predicate<String> isWatched;
  private final MeterRegistry meters;
  private final SslContextFactory.Server tls = new SslContextFactory.Server();
  private final HttpListener listener;
  private final Gauge expiry;
  private volatile @Nullable ServingCertificate certificate;
  private volatile boolean draining;

  WebhookServer(
      InetSocketAddress address,
      Webhooks webhooks,
      Predicate<String> isWatched,
      MeterRegistry meters) {
    this.webhooks = webhooks;
    this.isWatched = isWatched;
    this.meters = meters;
    this.listener =
        new HttpListener(
            "lull-webhook",
            address,
            HttpListener.Limits.WEBHOOKS,
            tls,
            (peer, method, request) -> plan(method, request));
    this.expiry =
        Gauge.builder("lull_webhook_certificate_expiry_timestamp_seconds", this::expirySeconds)
            .register(meters);
  }

  int port() {
    return listener.port();
  }

  /** Presents this certificate on new connections. Open ones go on. */
  synchronized void use(ServingCertificate next) {
    if (certificate != null && certificate.chain().equals(next.chain())) {
      return;
    }
    SSLContext context = next.sslContext();
    try {
      tls.reload(factory -> factory.setSslContext(context));
    } catch (Exception e) {
      throw new IllegalStateException("The certificate cannot be used", e);
    }
    certificate = next;
    log.info("Webhooks are served with a certificate that expires at {}", next.expiry());
  }

  /** Ends each connection after its next answer, so that the API server moves to other replicas. */
  void drain() {
    draining = true;
  }

  @Override
  public void close() {
    listener.close();
    meters.remove(expiry);
  }

  private long expirySeconds() {
    ServingCertificate present = certificate;
    return present == null ? 0 : present.expiry().getEpochSecond();
  }

  private Plan plan(String method, Request request) {
    if (!method.equals("POST")) {
      return new Plan.Now(new Response(405, Map.of("Allow", "POST"), ""));
    }
    String name = request.path().substring(request.path().lastIndexOf('/') + 1);
    AdmissionWebhook admission = webhooks.admissions().get(name);
    if (admission != null) {
      return timed(name, ADMISSION_BYTES, body -> admit(admission, body));
    }
    Converter converter = webhooks.converters().get(name);
    if (converter != null) {
      return timed(name, CONVERSION_BYTES, body -> convert(converter, body));
    }
    return new Plan.Now(Response.text(404, "This release of the operator has no such webhook"));
  }

  private Plan timed(String name, int limit, Function<byte[], ObjectNode> review) {
    return new Plan.OnWorker(
        limit,
        body -> {
          Timer.Sample sample = Timer.start(meters);
          String result = "error";
          try {
            ObjectNode answer = review.apply(body);
            boolean succeeded =
                answer.at("/response/allowed").asBoolean(false)
                    || answer.path("response").has("convertedObjects");
            result = succeeded ? "success" : "refused";
            return new Response(
                200,
                Map.of(
                    "Content-Type",
                    "application/json",
                    "Connection",
                    draining ? "close" : "keep-alive"),
                answer.toString());
          } catch (JacksonException e) {
            // The parser's message quotes the body.
            return Response.text(400, "The body is no JSON, is nested too deeply, or is no review");
          } catch (HandlerFailure e) {
            return Response.text(400, "" + e.getMessage());
          } finally {
            meters.counter("lull_webhook_requests", "webhook", name, "result", result).increment();
            sample.stop(
                Timer.builder("controller_runtime_webhook_latency")
                    .tag("webhook", name)
                    .serviceLevelObjectives(BUCKETS)
                    .register(meters));
          }
        });
  }

  private ObjectNode admit(AdmissionWebhook webhook, byte[] body) {
    JsonNode request = Json.MAPPER.readTree(body).path("request");
    String operation = request.path("operation").asString("");
    boolean complete =
        switch (operation) {
          case "CREATE" -> request.at("/object/metadata").isObject();
          case "UPDATE" ->
              request.at("/object/metadata").isObject()
                  && request.at("/oldObject/metadata").isObject();
          case "DELETE" -> request.at("/oldObject/metadata").isObject();
          default -> false;
        };
    if (!complete) {
      throw new HandlerFailure("The body is no AdmissionReview of a create, update or delete");
    }
    String namespace = request.path("namespace").asString("");
    ObjectNode response =
        namespace.isEmpty() || isWatched.test(namespace)
            ? webhook.handler().review(request)
            : AdmissionHandler.allowed();
    return review(
        "admission.k8s.io/v1", "AdmissionReview", request.path("uid").asString(""), response);
  }

  private static ObjectNode convert(Converter converter, byte[] body) {
    ConversionReview review = Json.MAPPER.readValue(body, ConversionReview.class);
    ConversionRequest request = review == null ? null : review.request();
    if (request == null || request.uid() == null || request.desiredAPIVersion() == null) {
      throw new HandlerFailure("The body is no ConversionReview");
    }
    try (JsonParser parser = Json.MAPPER.createParser(body)) {
      ObjectNode response = converter.review(request.desiredAPIVersion(), objects(parser));
      return review("apiextensions.k8s.io/v1", "ConversionReview", request.uid(), response);
    }
  }

  private static Iterable<ObjectNode> objects(JsonParser parser) {
    for (String field : new String[] {"request", "objects"}) {
      if (!parser.hasCurrentToken()) {
        parser.nextToken();
      }
      while (parser.nextToken() == JsonToken.PROPERTY_NAME && !parser.currentName().equals(field)) {
        parser.nextToken();
        parser.skipChildren();
      }
      parser.nextToken();
    }
    if (!parser.isExpectedStartArrayToken()) {
      throw new HandlerFailure("The ConversionReview has no objects");
    }
    return () ->
        new AbstractIterator<>() {
          @Override
          protected @Nullable ObjectNode computeNext() {
            return parser.nextToken() == JsonToken.START_OBJECT
                ? ITEM.<ObjectNode>readValue(parser)
                : endOfData();
          }
        };
  }

  private static ObjectNode review(
      String apiVersion, String kind, String uid, ObjectNode response) {
    return Json.object()
        .put("apiVersion", apiVersion)
        .put("kind", kind)
        .set("response", response.put("uid", uid));
  }
}
