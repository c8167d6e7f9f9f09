package dev.lull.controllers.identity;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.Comparators;
import dev.lull.model.ApiException;
import dev.lull.model.Json;
import dev.lull.model.Key;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * The tokens in use. The first caller after half a token's life renews it, while others go on
 * getting the old one. So an outage of the API server has the other half in which to end, and a
 * token that nobody asks for costs nothing.
 */
final class TokenCache {
  /** How long a failed TokenRequest answers for the callers that follow it. */
  static final Duration PAUSE = Duration.ofSeconds(2);

  private static final Logger log = LoggerFactory.getLogger(TokenCache.class);
  private static final Duration LEAST_LIFE = Duration.ofSeconds(60);
  private static final int REMEMBERED = 20_000;

  private final BiFunction<Key, ObjectNode, ObjectNode> server;
  private final InstantSource clock;
  private final LoadingCache<Decision.Grant, Slot> slots =
      CacheBuilder.newBuilder()
          .maximumSize(REMEMBERED)
          .expireAfterAccess(Duration.ofDays(1))
          .build(CacheLoader.from(Slot::new));

  record Token(String secret, Instant renewal, Instant expiry) {
    @Override
    public String toString() {
      return "a token that expires at " + expiry;
    }
  }

  TokenCache(BiFunction<Key, ObjectNode, ObjectNode> server, InstantSource clock) {
    this.server = server;
    this.clock = clock;
  }

  /**
   * A token with at least a minute to live.
   *
   * @throws ApiException if there is none, and the API server gives none
   */
  Token get(Decision.Grant grant) throws InterruptedException {
    return slots.getUnchecked(grant).get();
  }

  long secondsLeft(Token token) {
    return Duration.between(clock.instant(), token.expiry()).toSeconds();
  }

  private boolean isUsable(Token token) {
    return secondsLeft(token) >= LEAST_LIFE.toSeconds();
  }

  private Token request(Decision.Grant grant) {
    ObjectNode spec = Json.object().put("expirationSeconds", grant.seconds());
    spec.putArray("audiences").add(grant.audience());
    Instant asked = clock.instant();
    ObjectNode status = server.apply(grant.account(), spec);
    // The server may shorten a token's life, and its clock may be ahead of ours.
    Instant expiry =
        Comparators.min(
            Instant.parse(status.path("expirationTimestamp").asString()),
            asked.plusSeconds(grant.seconds()));
    Instant halfway = asked.plus(Duration.between(asked, expiry).dividedBy(2));
    Token token = new Token(status.required("token").asString(), halfway, expiry);
    if (!isUsable(token)) {
      throw new ApiException(
          "BadReply", "The API server issued " + token + "; is this machine's clock ahead?", null);
    }
    return token;
  }

  /** One grant's token. Whoever holds the lock may ask the server. */
  private final class Slot {
    private final Decision.Grant grant;
    private final Lock asking = new ReentrantLock();
    private volatile @Nullable Token token;
    private @Nullable ApiException failure;
    private Instant pausedUntil = Instant.MIN;

    Slot(Decision.Grant grant) {
      this.grant = grant;
    }

    Token get() throws InterruptedException {
      Token held = token;
      if (held == null || !isUsable(held)) {
        asking.lockInterruptibly();
      } else if (!isDue(held) || !asking.tryLock()) {
        return held;
      }
      try {
        renewIfDue();
        held = token;
        if (held == null || !isUsable(held)) {
          throw requireNonNull(failure);
        }
        return held;
      } finally {
        asking.unlock();
      }
    }

    private boolean isDue(@Nullable Token held) {
      return held == null || !isUsable(held) || !clock.instant().isBefore(held.renewal());
    }

    private void renewIfDue() {
      if (!isDue(token) || clock.instant().isBefore(pausedUntil)) {
        return;
      }
      try {
        token = request(grant);
      } catch (ApiException e) {
        failure = e;
        pausedUntil = clock.instant().plus(PAUSE);
        log.warn("No new token for the ServiceAccount {}: {}", grant.account(), e.getMessage());
      }
    }
  }
}
