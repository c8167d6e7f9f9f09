package dev.lull.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lull.internal.codec.Models;
import dev.lull.internal.json.Slice;
import dev.lull.internal.object.ObjectParser;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import dev.lull.spi.Selection;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A user's class as a webhook sees it. Every failure here is a {@link HandlerFailure}. */
final class ModelType<T> {
  private static final Logger log = LoggerFactory.getLogger(Webhook.class);

  private final Class<T> type;
  private final Kind kind;
  private final String plural;
  private final ListKeys listKeys;

  /** Stands in an error for the object under review, which may not have a name yet. */
  private final RawObject placeholder;

  ModelType(Class<T> type) {
    this.type = type;
    this.kind = Models.kindOf(type);
    this.plural = Models.pluralOf(kind, type);
    this.listKeys = ListKeys.of(type, hasWellKnownLists(kind));
    this.placeholder =
        new ObjectParser("", Selection.all(kind))
            .parse(Slice.of("{\"metadata\":{\"name\":\"object\"}}".getBytes(UTF_8)));
  }

  Kind kind() {
    return kind;
  }

  Class<T> javaClass() {
    return type;
  }

  String plural() {
    return plural;
  }

  ListKeys listKeys() {
    return listKeys;
  }

  T decode(JsonNode object) {
    return decode(object, type);
  }

  /** Parsed from text, so that its numbers compare equal to those of a request. */
  ObjectNode encode(Object value) {
    return call(() -> Json.object(Models.encode(value).toString()));
  }

  /**
   * The object after a trip through the class, and so without the fields that the class lacks. A
   * record with no status component describes its status by a nested class called {@code Status}.
   */
  ObjectNode known(ObjectNode object) {
    ObjectNode known = encode(decode(object));
    knownStatus(object).ifPresent(status -> known.set("status", status));
    return known;
  }

  /** The object's status after a trip through the nested class, if that is what describes it. */
  Optional<ObjectNode> knownStatus(ObjectNode object) {
    if (!object.path("status").isObject() || Models.fieldsOf(type).containsKey("status")) {
      return Optional.empty();
    }
    return Stream.of(type.getDeclaredClasses())
        .filter(nested -> nested.getSimpleName().equals("Status"))
        .findFirst()
        .flatMap(status -> decodeIfFits(object.path("status"), status))
        .map(this::encode);
  }

  Optional<T> decodeIfFits(JsonNode object) {
    return decodeIfFits(object, type);
  }

  /** Runs the user's code. What it throws may quote any value, so only the log gets the message. */
  <R> R call(Callable<R> code) {
    R result;
    try {
      result = code.call();
    } catch (Exception | AssertionError | LinkageError | StackOverflowError e) {
      boolean secret = kind.group().isEmpty() && kind.name().equals("Secret");
      log.error("A webhook for {} failed", kind, secret ? withoutMessage(e) : e);
      throw new HandlerFailure(
          "The webhook failed with %s; the operator's log says where"
              .formatted(e.getClass().getSimpleName()));
    }
    if (result == null) {
      throw new HandlerFailure("The webhook returned null in place of an object");
    }
    return result;
  }

  private <U> Optional<U> decodeIfFits(JsonNode json, Class<U> as) {
    try {
      return Optional.of(decode(json, as));
    } catch (HandlerFailure e) {
      return Optional.empty();
    }
  }

  private <U> U decode(JsonNode json, Class<U> as) {
    try {
      return Models.decode(placeholder, Json.MAPPER.writeValueAsBytes(json), as);
    } catch (IllegalArgumentException e) {
      throw new HandlerFailure("The " + e.getMessage());
    }
  }

  /** Custom kinds have groups under k8s.io too, and lists of their own. */
  private static boolean hasWellKnownLists(Kind kind) {
    return !kind.group().contains(".") || kind.group().equals("admissionregistration.k8s.io");
  }

  private static Throwable withoutMessage(Throwable thrown) {
    Throwable bare = new HandlerFailure(thrown.getClass().getName() + ", its message withheld");
    bare.setStackTrace(thrown.getStackTrace());
    return bare;
  }
}
