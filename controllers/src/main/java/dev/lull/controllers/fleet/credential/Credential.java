package dev.lull.controllers.fleet.credential;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.model.MemberScope;
import dev.lull.model.Json;
import dev.lull.model.Key;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a Secret that {@code join} made says. This is a stored format. All of it changes in one
 * write, so a token is never stored without its account, its rights and its dates.
 *
 * @param lifetime what to ask for; empty while the token is one that does not expire
 * @param retired earlier accounts that may still be on the member, and are to be removed
 */
public record Credential(
    Account account,
    MemberScope scope,
    String kubeconfig,
    Optional<Duration> lifetime,
    Validity validity,
    List<Account> retired) {
  /** The Secret's key for the kubeconfig. */
  public static final String ENTRY = "kubeconfig";

  public static final Duration DEFAULT_LIFETIME = Duration.ofHours(24);

  /** An API server refuses to issue a token for less. */
  public static final Duration SHORTEST_LIFETIME = Duration.ofMinutes(10);

  public static final Duration LONGEST_LIFETIME = Duration.ofDays(30);

  private static final String PREFIX = FleetApi.GROUP + "/";
  private static final String ACCOUNT = PREFIX + "account";
  private static final String RETIRED = PREFIX + "retired-accounts";
  static final String NAMESPACES = PREFIX + "namespaces";
  static final String GROUPS = PREFIX + "api-groups";
  private static final String LIFETIME = PREFIX + "token-lifetime-seconds";
  private static final String ISSUED = PREFIX + "token-issued";
  private static final String EXPIRES = PREFIX + "token-expires";
  private static final Splitter COMMAS = Splitter.on(',').omitEmptyStrings();

  /** Where {@code join} keeps a member's. */
  public static Key secretOf(String namespace, String member) {
    return Key.of(namespace, member + "-kubeconfig");
  }

  /** Reads a Secret, if {@code join} made it. */
  public static Optional<Credential> in(JsonNode secret) {
    JsonNode notes = secret.at("/metadata/annotations");
    String account = notes.path(ACCOUNT).asString("");
    if (account.isEmpty()) {
      return Optional.empty();
    }
    MemberScope scope = scopeIn(secret);
    Duration lifetime =
        Optional.ofNullable(Longs.tryParse(notes.path(LIFETIME).asString("")))
            .map(Duration::ofSeconds)
            .filter(Credential::isLifetime)
            .orElse(DEFAULT_LIFETIME);
    return Optional.of(
        new Credential(
            new Account(account),
            scope,
            new String(
                Base64.getDecoder().decode(secret.path("data").path(ENTRY).asString("")), UTF_8),
            Optional.of(lifetime).filter(any -> notes.has(LIFETIME) || scope.isLimited()),
            validity(notes),
            list(notes, RETIRED).stream()
                .filter(name -> !name.equals(account))
                .map(Account::new)
                .toList()));
  }

  /** The scope that a Secret states; the whole cluster if it states none. */
  public static MemberScope scopeIn(JsonNode secret) {
    JsonNode notes = secret.at("/metadata/annotations");
    return new MemberScope(Set.copyOf(list(notes, NAMESPACES)), Set.copyOf(list(notes, GROUPS)));
  }

  /** Whether a token may be asked for with this life. */
  public static boolean isLifetime(Duration lifetime) {
    return lifetime.compareTo(SHORTEST_LIFETIME) >= 0 && lifetime.compareTo(LONGEST_LIFETIME) <= 0;
  }

  private static List<String> list(JsonNode notes, String key) {
    return COMMAS.splitToList(notes.path(key).asString(""));
  }

  private static Validity validity(JsonNode notes) {
    try {
      return new Validity(
          Instant.parse(notes.path(ISSUED).asString("")),
          Instant.parse(notes.path(EXPIRES).asString("")));
    } catch (DateTimeParseException absentOrDamaged) {
      return Validity.UNKNOWN;
    }
  }

  /** The merge patch that makes a Secret say this. */
  public ObjectNode patch() {
    ObjectNode patch = Json.object();
    ObjectNode notes =
        patch
            .withObject("/metadata/annotations")
            .put(ACCOUNT, account.name())
            .put(RETIRED, String.join(",", retired.stream().map(Account::name).toList()))
            .put(NAMESPACES, String.join(",", scope.namespaces()))
            .put(GROUPS, String.join(",", scope.groups()))
            .put(LIFETIME, lifetime.map(life -> String.valueOf(life.toSeconds())).orElse(""))
            .put(ISSUED, validity.issued().toString())
            .put(EXPIRES, validity.expires().toString());
    Stream.of(RETIRED, NAMESPACES, GROUPS, LIFETIME)
        .filter(key -> notes.path(key).asString("").isEmpty())
        .forEach(notes::putNull);
    patch
        .putObject("data")
        .put(ENTRY, Base64.getEncoder().encodeToString(kubeconfig.getBytes(UTF_8)));
    return patch;
  }

  /** The kubeconfig's token; empty unless that is as {@code join} writes it. */
  public String token() {
    try {
      JsonNode users = Json.MAPPER.readTree(kubeconfig).path("users");
      return users.size() == 1 ? users.at("/0/user/token").asString("") : "";
    } catch (JacksonException writtenByHand) {
      return "";
    }
  }

  /** False if someone has put another kubeconfig into the Secret, which is then theirs. */
  public boolean holdsAccountsToken() {
    return holdsTokenOf(account.key());
  }

  /** Whether the kubeconfig's token says that it is this ServiceAccount's. */
  public boolean holdsTokenOf(Key serviceAccount) {
    return Token.isOf(serviceAccount, token());
  }

  /** The other accounts of this member that may exist, even if a crash left one half made. */
  public List<Account> otherAccounts() {
    List<Account> others = new ArrayList<>(retired);
    if (lifetime.isEmpty()) {
      others.add(successor());
    }
    return others;
  }

  /** The account that takes over from one whose token does not expire. */
  public Account successor() {
    return account.limitedTo(Set.of());
  }

  /** With a new token of the same account. */
  public Credential renewed(Token token) {
    return new Credential(account, scope, with(token), lifetime, token.validity(), retired);
  }

  /** With a token of the {@link #successor}, and this account retired. */
  public Credential succeeded(Token token) {
    return new Credential(
        successor(),
        scope,
        with(token),
        Optional.of(DEFAULT_LIFETIME),
        token.validity(),
        Stream.concat(retired.stream(), Stream.of(account)).toList());
  }

  /** Once the retired accounts are gone. */
  public Credential withoutRetired() {
    return new Credential(account, scope, kubeconfig, lifetime, validity, List.of());
  }

  private String with(Token token) {
    ObjectNode root = Json.object(kubeconfig);
    root.withObject("/users/0/user").put("token", token.text());
    return root.toString();
  }

  @Override
  public String toString() {
    return "the credential of " + account.key();
  }
}
