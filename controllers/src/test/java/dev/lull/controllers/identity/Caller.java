package dev.lull.controllers.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.InetAddresses;
import dev.lull.model.Json;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** A Pod's side of the token endpoint: plain HTTP from a chosen loopback address. */
record Caller(String ip, InetSocketAddress endpoint) {
  record Response(int code, String head, ObjectNode body) {
    static Response from(Socket socket) throws IOException {
      InputStream in = new BufferedInputStream(socket.getInputStream());
      StringBuilder text = new StringBuilder();
      while (text.indexOf("\r\n\r\n") < 0) {
        int next = in.read();
        if (next < 0) {
          throw new EOFException("No answer but: " + text);
        }
        text.append((char) next);
      }
      String head = text.toString();
      int length = Integer.parseInt(head.replaceFirst("(?s).*Content-Length: (\\d+).*", "$1"));
      return new Response(
          Integer.parseInt(head.substring(9, 12)),
          head,
          Json.object(new String(in.readNBytes(length), UTF_8)));
    }

    String token() {
      return body.required("access_token").asString();
    }

    String description() {
      return body.required("error_description").asString();
    }
  }

  static String request(String query, String... headers) {
    return Stream.concat(
            Stream.of("GET /v1/token?" + query + " HTTP/1.1", "Host: lull", "Lull-Identity: true"),
            Stream.of(headers))
        .collect(Collectors.joining("\r\n", "", "\r\n\r\n"));
  }

  Response ask(String query, String... headers) {
    return send(request(query, headers));
  }

  Response awaitCode(int code, String query) {
    return Tenant.soon().until(() -> ask(query), response -> response.code() == code);
  }

  Response send(String text) {
    try (Socket socket = begin(text)) {
      return Response.from(socket);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Connects and sends some text, without waiting for an answer. */
  Socket begin(String text) throws IOException {
    Socket socket =
        new Socket(endpoint.getAddress(), endpoint.getPort(), InetAddresses.forString(ip), 0);
    socket.setSoTimeout(60_000);
    // Without TIME_WAIT, thousands of calls do not use up the machine's ports.
    socket.setSoLinger(true, 0);
    socket.getOutputStream().write(text.getBytes(UTF_8));
    return socket;
  }
}
