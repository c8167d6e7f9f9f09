package dev.lull.internal.write;

import com.google.common.base.Ascii;
import com.google.common.base.Ticker;
import com.google.common.cache.CacheBuilder;
import dev.lull.internal.http.TokenBucket;
import dev.lull.model.ApiException;
import dev.lull.model.Json;
import dev.lull.spi.Target;
import java.time.Duration;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** Raises one cluster's Events, without repeats or floods. */
public final class EventRecorder {
  private static final Logger log = LoggerFactory.getLogger(EventRecorder.class);
  private static final int REMEMBERED = 4096;
  private static final int MAX_MESSAGE = 1024;
  private static final int BURST_PER_OBJECT = 25;
  private static final Duration REFILL = Duration.ofSeconds(30);

  private final ObjectWriter writer;
  private final InstantSource clock;
  private final Ticker ticker;
  private final Map<List<Object>, Boolean> recent;
  private final Map<List<Object>, TokenBucket> budgets;

  /** A recorder that drops an Event if it has raised the same one within {@code repeatAfter}. */
  public EventRecorder(
      ObjectWriter writer, Duration repeatAfter, InstantSource clock, Ticker ticker) {
    this.clock = clock;
    this.writer = writer;
    this.ticker = ticker;
    this.recent =
        CacheBuilder.newBuilder()
            .maximumSize(REMEMBERED)
            .expireAfterWrite(repeatAfter)
            .ticker(ticker)
            .<List<Object>, Boolean>build()
            .asMap();
    // An entry expires once its bucket would be full again, so expiry changes no limit.
    this.budgets =
        CacheBuilder.newBuilder()
            .maximumSize(REMEMBERED)
            .expireAfterAccess(REFILL.multipliedBy(BURST_PER_OBJECT))
            .ticker(ticker)
            .<List<Object>, TokenBucket>build()
            .asMap();
  }

  /** Sends the Event unless it is dropped. An Event is never worth failing a reconcile for. */
  public void raise(String reporter, Target about, String type, String reason, String message) {
    String text = Ascii.truncate(message, MAX_MESSAGE, "...");
    List<Object> object = List.of(about.kind(), about.key(), about.uid());
    List<Object> same = List.of(object, type, reason, text);
    if (recent.putIfAbsent(same, true) != null) {
      return;
    }
    TokenBucket budget =
        budgets.computeIfAbsent(
            object, first -> new TokenBucket(1.0 / REFILL.toSeconds(), BURST_PER_OBJECT, ticker));
    if (!budget.tryTake()) {
      recent.remove(same);
      return;
    }
    String namespace = about.key().namespace().isEmpty() ? "default" : about.key().namespace();
    try {
      writer.createEvent(
          namespace,
          event(reporter, about).put("type", type).put("reason", reason).put("message", text));
    } catch (ApiException e) {
      if (!e.reason().equals("Closed")) {
        log.warn("The Event {} about {} was not stored: {}", reason, about, e.getMessage());
      }
    }
  }

  private ObjectNode event(String reporter, Target about) {
    String now = clock.instant().truncatedTo(ChronoUnit.SECONDS).toString();
    ObjectNode event = Json.object().put("apiVersion", "v1").put("kind", "Event");
    event
        .putObject("metadata")
        .put("generateName", about.kind().name().toLowerCase(Locale.ROOT) + "-");
    event
        .putObject("involvedObject")
        .put("apiVersion", about.kind().apiVersion())
        .put("kind", about.kind().name())
        .put("namespace", about.key().namespace())
        .put("name", about.key().name())
        .put("uid", about.uid());
    event.putObject("source").put("component", reporter);
    return event
        .put("reportingComponent", reporter)
        .put("count", 1)
        .put("firstTimestamp", now)
        .put("lastTimestamp", now);
  }
}
