package dev.lull.testkit;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Maps;
import dev.lull.model.Json;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Follows an API server's audit file. The server writes a line when a request arrives and another
 * when it ends. Only the first is sure to precede the reply, so it fixes the request's place.
 */
final class AuditFile {
  static final String POLICY =
      """
      apiVersion: audit.k8s.io/v1
      kind: Policy
      rules:
      - level: None
        users: ["system:apiserver"]
      - level: Metadata
      """;

  private final Path file;
  private final List<Request> requests = new ArrayList<>();
  private final Map<String, Integer> openById = new HashMap<>();
  private long offset;
  private @Nullable Admin admin;

  AuditFile(Path file) {
    this.file = file;
  }

  synchronized void serverStarted(Admin serversAdmin) {
    admin = serversAdmin;
  }

  /** A killed server logs no end to its requests, and may leave half a line. */
  synchronized void serverStopped() {
    admin = null;
    readOn();
    openById.values().forEach(index -> requests.set(index, requests.get(index).ended()));
    openById.clear();
    TempFolder.write(file, "");
    offset = 0;
  }

  /** How many requests the server has received. */
  synchronized int size() {
    flush();
    return requests.size();
  }

  synchronized List<Request> since(int start) {
    flush();
    return List.copyOf(requests.subList(start, requests.size()));
  }

  /** Sends a request of our own, and reads until it and the short ones before it have ended. */
  private void flush() {
    if (admin == null) {
      return;
    }
    int before = requests.size();
    admin.request("GET", "/version?barrier", Map.of(), "");
    readOn();
    checkState(requests.size() > before, "The server does not log its requests to %s", file);
    Set<String> awaited =
        Set.copyOf(Maps.filterValues(openById, index -> !requests.get(index).isWatch()).keySet());
    // A request that has not ended by the deadline is reported as open.
    TestkitResources.eventually(
        Duration.ofSeconds(5),
        () -> {
          readOn();
          return Collections.disjoint(openById.keySet(), awaited);
        });
  }

  private void readOn() {
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
      in.skipNBytes(offset);
      ByteArrayOutputStream line = new ByteArrayOutputStream();
      for (int next = in.read(); next >= 0; next = in.read()) {
        line.write(next);
        if (next == '\n') {
          offset += line.size();
          add(Json.MAPPER.readTree(line.toByteArray()));
          line.reset();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void add(JsonNode event) {
    String id = event.path("auditID").asString();
    Request request = parse(event);
    Integer index = openById.remove(id);
    if (index == null) {
      index = requests.size();
      requests.add(request);
    } else {
      requests.set(index, request);
    }
    if (request.open()) {
      openById.put(id, index);
    }
  }

  private static Request parse(JsonNode event) {
    String stage = event.path("stage").asString();
    int code = event.at("/responseStatus/code").asInt(0);
    return new Request(
        text(event, "/verb"),
        text(event, "/objectRef/apiGroup"),
        text(event, "/objectRef/resource"),
        text(event, "/objectRef/subresource"),
        text(event, "/objectRef/namespace"),
        text(event, "/objectRef/name"),
        text(event, "/requestURI"),
        text(event, "/user/username"),
        text(event, "/userAgent"),
        code,
        // A failed authentication is logged once, as a response that has started.
        stage.equals("RequestReceived") || (stage.equals("ResponseStarted") && code != 401),
        Instant.parse(text(event, "/requestReceivedTimestamp")));
  }

  private static String text(JsonNode event, String pointer) {
    return event.at(pointer).asString("");
  }
}
