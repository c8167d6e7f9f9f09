package dev.lull.agent.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.lull.model.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Plain HTTP, since the JDK's clients let no caller choose the Host header. */
record PageClient(URI url) {
  record Answer(int status, String head, String body) {}

  Answer send(String method, String target, String host) {
    try (Socket socket = new Socket(url.getHost(), url.getPort())) {
      String request = "%s %s HTTP/1.1\r\nHost: %s\r\nConnection: close\r\n\r\n";
      socket.getOutputStream().write(request.formatted(method, target, host).getBytes(UTF_8));
      List<String> parts =
          Splitter.on("\r\n\r\n")
              .limit(2)
              .splitToList(new String(socket.getInputStream().readAllBytes(), UTF_8));
      return new Answer(
          Integer.parseInt(parts.get(0).substring(9, 12)), parts.get(0), parts.get(1));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Answer get(String target) {
    return send("GET", target, url.getAuthority());
  }

  JsonNode json(String target) {
    Answer answer = get(target);
    assertThat(answer.status()).as(answer.body()).isEqualTo(200);
    return Json.object(answer.body());
  }
}
