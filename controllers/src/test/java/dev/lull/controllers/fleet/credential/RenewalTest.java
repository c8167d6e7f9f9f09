package dev.lull.controllers.fleet.credential;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.controllers.fleet.model.MemberScope;
import dev.lull.model.ApiException;
import dev.lull.model.Json;
import dev.lull.model.Key;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

/** When a token is renewed, and what is stored of it. */
class RenewalTest {
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
  private static final Duration DAY = Duration.ofDays(1);
  private static final Account ACCOUNT = new Account("lull-east-1");

  private static String jwt(String claims) {
    return "e30."
        + Base64.getUrlEncoder().withoutPadding().encodeToString(claims.getBytes(UTF_8))
        + ".hunter2";
  }

  private static Token issue(Account account, Instant byServer, Duration life, Instant byHub) {
    return Token.of(
        jwt(
            Json.object()
                .put("sub", "system:serviceaccount:kube-system:" + account.name())
                .put("iat", byServer.getEpochSecond())
                .put("exp", byServer.plus(life).getEpochSecond())
                .toString()),
        byHub);
  }

  private static String kubeconfig(Token token) {
    return "{\"users\":[{\"user\":{\"token\":\"" + token.text() + "\"}}]}";
  }

  private static Credential holding(Token token, MemberScope scope, List<Account> retired) {
    return new Credential(
        ACCOUNT, scope, kubeconfig(token), Optional.of(DAY), token.validity(), retired);
  }

  private static ObjectNode secretOf(Credential credential) {
    return Manifests.of(Manifests.SECRET, Key.of("lull", "east"), credential.patch());
  }

  private static Credential stored(Credential credential) {
    return Credential.in(secretOf(credential)).orElseThrow();
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      textBlock =
          """
          # case,                          granted, server ahead, age,    wait
          new,                             PT24H,   PT0S,         PT0S,   PT8H
          just short of a third,           PT24H,   PT0S,         PT7H,   PT1H
          a third,                         PT24H,   PT0S,         PT8H,   PT0S
          past its end,                    PT24H,   PT0S,         PT30H,  PT0S
          capped by the server,            PT1H,    PT0S,         PT5M,   PT15M
          extended by the server,          P365D,   PT0S,         PT1H,   PT7H
          granted for a moment,            PT1S,    PT0S,         PT10S,  PT50S
          a server whose clock is ahead,   PT24H,   P3D,          PT1H,   PT7H
          a server whose clock is behind,  PT24H,   -P3D,         PT1H,   PT7H
          dated a little into the future,  PT24H,   PT0S,         -PT1M,  PT8H1M
          dated far into the future,       PT24H,   PT0S,         -PT20H, PT0S
          """)
  void aTokenIsRenewedAfterAThirdOfItsLife(
      String name, Duration granted, Duration ahead, Duration age, Duration wait) {
    Token token = issue(ACCOUNT, START.plus(ahead), granted, START);

    assertThat(Renewal.next(stored(holding(token, MemberScope.ALL, List.of())), START.plus(age)))
        .isEqualTo(wait.isZero() ? new Renewal.NewToken(DAY) : new Renewal.Wait(wait));
  }

  @Test
  void aYearTakesThreeRenewalsADayAndAlwaysLeavesSixteenHours() {
    Instant now = START;
    Credential credential = holding(issue(ACCOUNT, now, DAY, now), MemberScope.ALL, List.of());
    int renewals = 0;
    while (now.isBefore(START.plus(Duration.ofDays(365)).plusSeconds(1))) {
      assertThat(Duration.between(now, credential.validity().expires()))
          .isGreaterThanOrEqualTo(Duration.ofHours(16));
      if (Renewal.next(credential, now) instanceof Renewal.Wait wait) {
        now = now.plus(wait.time());
      } else {
        credential = stored(credential.renewed(issue(ACCOUNT, now, DAY, now)));
        renewals++;
      }
    }
    assertThat(renewals).isEqualTo(3 * 365);
  }

  @Test
  void aTokenWithoutAnEndGivesWayToANewAccountBeforeItsOwnIsRemoved() {
    ObjectNode secret = Json.object();
    secret.withObject("/metadata/annotations").put("fleet.lull.dev/account", ACCOUNT.name());
    Token endless = issue(ACCOUNT, START, Duration.ofDays(20_000), START);
    secret
        .putObject("data")
        .put("kubeconfig", Base64.getEncoder().encodeToString(kubeconfig(endless).getBytes(UTF_8)));
    Credential first = Credential.in(secret).orElseThrow();
    assertThat(first.validity().hasExpired(START)).isFalse();
    assertThat(Renewal.next(first, START)).isEqualTo(new Renewal.ReplaceAccount());
    assertThat(first.otherAccounts()).containsExactly(first.successor()).doesNotContain(ACCOUNT);

    Credential second = stored(first.succeeded(issue(first.successor(), START, DAY, START)));
    assertThat(second.holdsAccountsToken()).isTrue();
    assertThat(second.otherAccounts()).containsExactly(ACCOUNT);
    assertThat(Renewal.next(second, START)).isEqualTo(new Renewal.RemoveRetired());
    // A removal that keeps failing must not let the new token expire.
    assertThat(Renewal.next(second, START.plus(Duration.ofHours(9))))
        .isEqualTo(new Renewal.NewToken(DAY));

    assertThat(Renewal.next(stored(second.withoutRetired()), START))
        .isInstanceOf(Renewal.Wait.class);
  }

  @Test
  void aLimitedAccountNeverTriesToMakeOrRemoveAnother() {
    MemberScope scope = new MemberScope(Set.of("shop"), Set.of("apps"));
    Credential credential =
        holding(issue(ACCOUNT, START, DAY, START), scope, List.of(new Account("lull-old")));
    assertThat(stored(credential)).isEqualTo(credential);
    assertThat(Renewal.next(credential, START)).isInstanceOf(Renewal.Wait.class);

    ObjectNode damaged = secretOf(credential);
    damaged
        .withObject("/metadata/annotations")
        .put("fleet.lull.dev/token-issued", "yesterday")
        .remove("fleet.lull.dev/token-lifetime-seconds");
    assertThat(Renewal.next(Credential.in(damaged).orElseThrow(), START))
        .isEqualTo(new Renewal.NewToken(DAY));
  }

  @Test
  void anotherAccountsTokenIsNotLullsToRenewAndNoTokenIsPrinted() {
    Token token = issue(new Account("theirs"), START, DAY, START);
    Credential credential = holding(token, MemberScope.ALL, List.of());

    assertThat(credential.holdsAccountsToken()).isFalse();
    assertThat(Credential.in(Json.object())).isEmpty();
    assertThat(token + " " + credential).doesNotContain("hunter2");
  }

  @Test
  void anAnswerThatIsNoTokenWithAnEndIsRefusedWithoutBeingQuoted() {
    for (String text :
        List.of(
            "",
            "hunter2",
            jwt("hunter2"),
            jwt("{\"iat\": 5}"),
            jwt("{\"exp\": 5}"),
            jwt("{\"iat\": 5, \"exp\": 1e400}"),
            jwt("{\"iat\": 5, \"exp\": 9223372036854775807}"),
            jwt("{\"iat\": 5, \"exp\": 900}") + "\r\nHost: other",
            jwt("{\"iat\": 5, \"exp\": 900}") + "a".repeat(20_000))) {
      assertThatThrownBy(() -> Token.of(text, START))
          .isInstanceOf(ApiException.class)
          .hasMessageNotContaining("hunter2");
    }
  }
}
