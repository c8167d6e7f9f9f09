package dev.lull.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lull.model.Json;
import java.security.cert.X509Certificate;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The data of the Secret that an operator's replicas share. What is damaged reads as absent. */
record StoredCertificates(
    List<X509Certificate> authorities,
    @Nullable ServingCertificate current,
    @Nullable ServingCertificate next,
    @Nullable Instant publishedAt) {

  static StoredCertificates read(JsonNode data) {
    List<X509Certificate> parsed = orNull(() -> Pem.certificates(text(data, "ca.crt")));
    List<X509Certificate> authorities = parsed == null ? List.of() : parsed;
    return new StoredCertificates(
        authorities,
        pair(data, "tls", authorities),
        pair(data, "next", authorities),
        orNull(() -> Instant.parse(text(data, "next.published"))));
  }

  /** Every key of the Secret's data, with null for one that is to be absent. */
  ObjectNode data() {
    return Json.object()
        .put("ca.crt", caBundle())
        .put("tls.crt", current == null ? null : base64(Pem.of(current.chain())))
        .put("tls.key", current == null ? null : base64(Pem.of(current.key())))
        .put("next.crt", next == null ? null : base64(Pem.of(next.chain())))
        .put("next.key", next == null ? null : base64(Pem.of(next.key())))
        .put("next.published", publishedAt == null ? null : base64(publishedAt.toString()));
  }

  String caBundle() {
    return base64(Pem.of(authorities));
  }

  Rotation.State state(Set<String> hosts, boolean published) {
    return new Rotation.State(expiry(current, hosts), expiry(next, hosts), published, publishedAt);
  }

  StoredCertificates after(Rotation.Step step, Set<String> hosts, Instant now) {
    return switch (step) {
      case NONE -> this;
      case MARK_PUBLISHED -> new StoredCertificates(authorities, current, next, now);
      case PROMOTE -> new StoredCertificates(authorities, next, null, null);
      case ISSUE, STAGE -> {
        // Earlier hosts stay, or replicas with different URLs would replace each other's work.
        Set<String> all = new TreeSet<>(hosts);
        if (current != null) {
          all.addAll(current.hosts());
        }
        Issuer.Issued issued = Issuer.issue(all, now);
        List<X509Certificate> trusted = new ArrayList<>(authorities);
        trusted.removeIf(authority -> authority.getNotAfter().toInstant().isBefore(now));
        trusted.add(issued.authority());
        yield step == Rotation.Step.ISSUE
            ? new StoredCertificates(trusted, issued.serving(), null, null)
            : new StoredCertificates(trusted, current, issued.serving(), null);
      }
    };
  }

  private static @Nullable Instant expiry(@Nullable ServingCertificate pair, Set<String> hosts) {
    return pair != null && pair.hosts().containsAll(hosts) ? pair.expiry() : null;
  }

  private static @Nullable ServingCertificate pair(
      JsonNode data, String name, List<X509Certificate> authorities) {
    ServingCertificate pair =
        orNull(
            () -> ServingCertificate.parse(text(data, name + ".crt"), text(data, name + ".key")));
    return pair != null && authorities.stream().anyMatch(pair::isIssuedBy) ? pair : null;
  }

  private static <T> @Nullable T orNull(Supplier<T> parser) {
    try {
      return parser.get();
    } catch (IllegalArgumentException | DateTimeException damaged) {
      return null;
    }
  }

  private static String text(JsonNode data, String key) {
    return new String(Base64.getDecoder().decode(data.path(key).asString("")), UTF_8);
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }
}
