package dev.lull.internal.kubeconfig;

import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Credentials that are written in a kubeconfig or in files that it names. The files are read before
 * every request, which costs microseconds, so no request fails with a 401 after they rotate.
 */
final class StoredCredentials implements CredentialProvider {
  private static final Logger log = LoggerFactory.getLogger(StoredCredentials.class);
  private static final String CERTIFICATE = "client-certificate";
  private static final String KEY = "client-key";

  private final Section user;
  private final boolean inFiles;
  private List<Optional<String>> parsedPems = List.of();
  private Optional<ClientCertificate> certificate = Optional.empty();
  private Credentials lastGood;
  private boolean warned;

  StoredCredentials(Section user) {
    this.user = user;
    this.inFiles = Stream.of("tokenFile", CERTIFICATE, KEY).anyMatch(user::has);
    this.lastGood = new Credentials(authorization(), certificate());
  }

  @Override
  public synchronized Credentials current(BooleanSupplier cancelled) {
    if (inFiles) {
      try {
        lastGood = new Credentials(authorization(), certificate());
        warned = false;
      } catch (IllegalArgumentException e) {
        // A file that is being replaced can be missing or empty, or not yet match its key.
        if (!warned) {
          log.warn("{}; using the credentials that were read last", e.getMessage());
        }
        warned = true;
      }
    }
    return lastGood;
  }

  private Optional<String> authorization() {
    if (user.has("username") || user.has("password")) {
      user.check(
          !user.has("token") && !user.has("tokenFile"),
          "username",
          "cannot be set together with a token");
      return Optional.of(
          Users.basic(user.required("username") + ":" + user.text("password").orElse("")));
    } else if (user.has("tokenFile")) {
      return Optional.of(Users.bearer(user, "tokenFile", user.file("tokenFile")));
    }
    return user.text("token").map(token -> Users.bearer(user, "token", token));
  }

  private Optional<ClientCertificate> certificate() {
    Optional<String> chain = user.pem(CERTIFICATE);
    Optional<String> key = user.pem(KEY);
    if (chain.isEmpty() && key.isEmpty()) {
      return Optional.empty();
    }
    if (!parsedPems.equals(List.of(chain, key))) {
      certificate =
          Optional.of(
              ClientCertificate.parse(
                  user,
                  user.pemField(CERTIFICATE),
                  chain.orElseThrow(() -> user.invalid(CERTIFICATE, "is missing")),
                  user.pemField(KEY),
                  key.orElseThrow(() -> user.invalid(KEY, "is missing"))));
      parsedPems = List.of(chain, key);
    }
    return certificate;
  }
}
