package dev.lull.internal.kubeconfig;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;

import dev.lull.model.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An OIDC user's tokens, kept in step with the kubeconfig file. A provider may revoke a refresh
 * token once it is used, so kubectl and Lull must each see what the other was given.
 */
final class OidcTokens {
  private static final Logger log = LoggerFactory.getLogger(OidcTokens.class);

  private final String userName;
  private Section inFile;
  private String id;
  private String refresh;

  OidcTokens(Section user, String userName) {
    this.userName = userName;
    this.inFile = configOf(user);
    this.id = stored("id-token");
    this.refresh = stored("refresh-token");
  }

  private static Section configOf(Section user) {
    Section provider = user.section("auth-provider");
    provider.check(
        provider.required("name").equals("oidc"),
        "name",
        "must be oidc; other providers have an exec plugin");
    return provider.section("config");
  }

  Section config() {
    return inFile;
  }

  /** Empty if there is none. */
  String id() {
    return id;
  }

  /** Empty if there is none. */
  String refresh() {
    return refresh;
  }

  private String stored(String field) {
    return inFile.text(field).orElse("");
  }

  /** Takes the file's tokens if somebody has changed them. */
  void reload() {
    List<String> before = List.of(stored("id-token"), stored("refresh-token"));
    readFile();
    if (!before.equals(List.of(stored("id-token"), stored("refresh-token")))) {
      id = stored("id-token");
      refresh = stored("refresh-token");
    }
  }

  private void readFile() {
    try {
      inFile
          .source()
          .ifPresent(
              file -> inFile = configOf(Kubeconfig.read(List.of(file)).named("user", userName)));
    } catch (IllegalArgumentException e) {
      log.warn("{}; using the OIDC tokens that were read last", e.getMessage());
    }
  }

  /** Keeps new tokens, and puts them in place of the file's. The rest of its text stays. */
  void store(String newId, String newRefresh) {
    id = newId;
    refresh = newRefresh;
    if (inFile.source().isEmpty()) {
      return;
    }
    try {
      Path file = inFile.source().get().toRealPath();
      // kubectl takes this lock too. Moving it over the file replaces that in one step.
      Path lock = Files.copy(file, Path.of(file + ".lock"), COPY_ATTRIBUTES);
      try {
        String text = replace(Section.read(file), "id-token", id);
        Files.move(
            Files.writeString(lock, replace(text, "refresh-token", refresh)), file, ATOMIC_MOVE);
      } catch (IOException e) {
        Files.delete(lock);
        throw e;
      }
      readFile();
      if (!stored("refresh-token").equals(refresh)) {
        throw new IOException("refresh-token is an alias or a block of text");
      }
    } catch (IOException e) {
      log.warn(
          "{}: the new tokens cannot be saved, so kubectl may need a new login: {}",
          inFile,
          e.toString());
    }
  }

  private String replace(String yaml, String field, String token) {
    String former = Pattern.quote(stored(field));
    String quoted = Json.MAPPER.writeValueAsString(token);
    return stored(field).isEmpty()
        ? yaml
        : yaml.replaceAll(
            "(" + field + "[\"']?\\s*:\\s*(?:&\\S+\\s+)?)([\"']?)" + former + "\\2(?![^\\s,}])",
            "$1" + Matcher.quoteReplacement(quoted));
  }
}
