package dev.lull.spi.support;

import com.google.common.base.Ticker;
import dev.lull.internal.codec.JacksonFields;
import dev.lull.internal.connection.ClusterConnection;
import dev.lull.internal.discovery.DiscoveryCache;
import dev.lull.internal.informer.SharedInformers;
import dev.lull.internal.json.Slice;
import dev.lull.internal.object.ObjectParser;
import dev.lull.internal.queue.PriorityWorkQueue;
import dev.lull.internal.write.MergingStatusPatcher;
import dev.lull.model.RawObject;
import dev.lull.model.Timing;
import dev.lull.spi.Codec;
import dev.lull.spi.Connection;
import dev.lull.spi.Discovery;
import dev.lull.spi.Informers;
import dev.lull.spi.Selection;
import dev.lull.spi.StatusPatcher;
import dev.lull.spi.WorkQueue;
import dev.lull.spi.WorkQueues;
import java.time.Duration;
import java.util.Map;
import tools.jackson.databind.ObjectMapper;

/**
 * Lull's implementations of the four services, and helpers for those who write their own. Each
 * sends through the connection's transport, starts nothing until it is used, and ends when the
 * cluster closes.
 */
public final class BuildingBlocks {
  private BuildingBlocks() {}

  /** Discovery that is cached, and that keeps a failed group-version and marks it stale. */
  public static Discovery cachedDiscovery(Connection connection) {
    return new DiscoveryCache(ClusterConnection.of(connection).calls());
  }

  /** Informers that list once, watch, and cache objects as packed bytes. */
  public static Informers sharedInformers(Connection connection) {
    return new SharedInformers(ClusterConnection.of(connection).calls(), connection.discovery());
  }

  /** Queues that put real changes before first lists, and retry with exponential back-off. */
  public static WorkQueues priorityQueues(Connection connection) {
    Duration retryMin = connection.timings().of(Timing.RETRY_MIN);
    Duration retryMax = connection.timings().of(Timing.RETRY_MAX);
    return new WorkQueues() {
      @Override
      public <K> WorkQueue<K> create() {
        return new PriorityWorkQueue<>(Ticker.systemTicker(), retryMin, retryMax);
      }
    };
  }

  /** A patcher that compares with the informers' copy, and sends the difference. */
  public static StatusPatcher mergingStatusPatcher(Connection connection) {
    return new MergingStatusPatcher(ClusterConnection.of(connection).liveObjects());
  }

  /**
   * An object from the server's JSON, with the fields that the selection keeps.
   *
   * @throws dev.lull.model.ApiException if the JSON is malformed or the object has no name
   */
  public static RawObject parse(Connection connection, Selection selection, byte[] json) {
    return new ObjectParser(connection.cluster(), selection).parse(Slice.of(json));
  }

  /** The answer to {@link Codec#fieldsOf}, for a class that this mapper binds. */
  public static Map<String, Class<?>> jacksonFields(ObjectMapper mapper, Class<?> type) {
    return JacksonFields.of(mapper, type);
  }
}
