package dev.lull.internal.kubeconfig;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Sets;
import com.google.common.net.PercentEscaper;
import java.util.Base64;
import java.util.List;
import java.util.Set;

/** The fields of a kubeconfig's user, and the headers that are made of them. */
final class Users {
  private static final Set<String> STATIC_CREDENTIALS =
      Set.of(
          "token",
          "tokenFile",
          "username",
          "password",
          "client-certificate",
          "client-certificate-data",
          "client-key",
          "client-key-data");
  static final Set<String> FIELDS =
      Sets.union(
          STATIC_CREDENTIALS,
          Set.of(
              "exec", "auth-provider", "as", "as-uid", "as-groups", "as-user-extra", "extensions"));

  private Users() {}

  static boolean hasCredentials(Section user) {
    return user.has("exec") || user.has("auth-provider") || hasStaticCredentials(user);
  }

  static boolean hasStaticCredentials(Section user) {
    return STATIC_CREDENTIALS.stream().anyMatch(user::has);
  }

  static ImmutableListMultimap<String, String> impersonation(Section user) {
    ImmutableListMultimap.Builder<String, String> headers = ImmutableListMultimap.builder();
    for (String field : List.of("as-uid", "as-groups", "as-user-extra")) {
      user.check(user.has("as") || !user.has(field), field, "needs the field as");
    }
    user.text("as").ifPresent(as -> headers.put("Impersonate-User", user.headerValue("as", as)));
    user.text("as-uid")
        .ifPresent(uid -> headers.put("Impersonate-Uid", user.headerValue("as-uid", uid)));
    for (String group : user.texts("as-groups")) {
      headers.put("Impersonate-Group", user.headerValue("as-groups", group));
    }
    Section extra = user.section("as-user-extra");
    for (String key : extra.node().propertyNames()) {
      String header = "Impersonate-Extra-" + new PercentEscaper("-_.", false).escape(key);
      extra.texts(key).forEach(value -> headers.put(header, extra.headerValue(key, value)));
    }
    return headers.build();
  }

  static String basic(String userAndPassword) {
    return "Basic " + Base64.getEncoder().encodeToString(userAndPassword.getBytes(UTF_8));
  }

  static String bearer(Section source, String field, String token) {
    source.check(!token.isBlank(), field, "is empty");
    return "Bearer " + source.headerValue(field, token.strip());
  }
}
