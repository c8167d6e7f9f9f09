package dev.lull.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import java.net.URI;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccessPolicyTest {
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          192.0.2.7,   GET,  /healthz,             192.0.2.1:8080,        200
          192.0.2.7,   HEAD, /readyz?verbose,      lull.example.com,      200
          2001:db8::7, GET,  /metrics,             lull,                  200
          192.0.2.7,   POST, /metrics,             lull,                  405
          192.0.2.7,   GET,  /,                    localhost,             403
          192.0.2.7,   GET,  /apis,                127.0.0.1:8080,        403
          2001:db8::7, GET,  /explain?x=/healthz,  localhost,             403
          192.0.2.7,   GET,  /metrics/../explain,  localhost,             403
          192.0.2.7,   GET,  /healthz/,            localhost,             403
          127.0.0.1,   GET,  /,                    localhost:9000,        200
          127.0.0.1,   GET,  /apis,                LOCALHOST,             200
          127.0.0.9,   GET,  /explain,             127.0.0.1:8080,        200
          ::1,         GET,  /,                    [::1]:8080,            200
          127.0.0.1,   PUT,  /apis,                localhost,             405
          127.0.0.1,   GET,  /,                    example.com:8080,      403
          127.0.0.1,   GET,  /,                    localhost.example.com, 403
          127.0.0.1,   GET,  /,                    127.0.0.1.example.com, 403
          127.0.0.1,   GET,  /,                    192.0.2.1,             403
          127.0.0.1,   GET,  /,                    '',                    403
          """)
  void decides(String peer, String method, String target, String host, int status) {
    Map<String, String> headers = Map.of("host", host, "X-Forwarded-For", "127.0.0.1");

    assertThat(
            AccessPolicy.refusal(
                    InetAddresses.forString(peer), method, new Request(URI.create(target), headers))
                .map(Response::status)
                .orElse(200))
        .isEqualTo(status);
  }
}
