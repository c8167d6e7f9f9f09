package dev.lull.controllers.fleet.credential;

import static java.time.temporal.ChronoUnit.SECONDS;

import com.google.common.base.Splitter;
import dev.lull.Cluster;
import dev.lull.model.ApiException;
import dev.lull.model.Json;
import dev.lull.model.Key;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A ServiceAccount's token. It names the account's UID, so it ends when the account is deleted. */
public record Token(String text, Validity validity) {
  private static final int MOST_CHARACTERS = 16 << 10;

  /** The longest life that an API server grants. */
  private static final long MOST_SECONDS = 1L << 32;

  /** Asks a cluster for one. The cluster may grant a shorter or a longer life. */
  public static Token request(Cluster cluster, Key account, Duration lifetime) {
    Instant asked = cluster.clock().instant();
    JsonNode answer =
        cluster.requestToken(account, Json.object().put("expirationSeconds", lifetime.toSeconds()));
    return of(answer.path("token").asString(""), asked);
  }

  /** The life is the difference of two of the issuer's times, so its clock may be off. */
  static Token of(String text, Instant asked) {
    JsonNode claims = claims(text);
    long start = claims.path("iat").asLong(0);
    long end = claims.path("exp").asLong(0);
    if (start <= 0 || end <= start || end - start > MOST_SECONDS) {
      throw new ApiException("BadReply", "The server's answer holds no token that expires", null);
    }
    Instant issued = asked.truncatedTo(SECONDS);
    return new Token(text, new Validity(issued, issued.plusSeconds(end - start)));
  }

  /** Whether a token says that it is this account's. Its signature is not checked. */
  static boolean isOf(Key account, String text) {
    return claims(text)
        .path("sub")
        .asString("")
        .equals("system:serviceaccount:" + account.namespace() + ":" + account.name());
  }

  private static JsonNode claims(String text) {
    if (text.length() > MOST_CHARACTERS || !text.matches("[-\\w]+\\.[-\\w]+\\.[-\\w]+")) {
      return Json.object();
    }
    List<String> parts = Splitter.on('.').splitToList(text);
    try {
      return Json.MAPPER.readTree(Base64.getUrlDecoder().decode(parts.get(1)));
    } catch (IllegalArgumentException | JacksonException quotesTheToken) {
      return Json.object();
    }
  }

  @Override
  public String toString() {
    return "a token that expires at " + validity.expires();
  }
}
