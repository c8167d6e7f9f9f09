package dev.lull.controllers.identity;

import dev.lull.controllers.identity.Answer.Status;
import dev.lull.model.ApiException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The protocol of {@code GET /v1/token}. */
final class TokenEndpoint {
  private static final Logger log = LoggerFactory.getLogger(TokenEndpoint.class);
  private static final Set<String> PARAMETERS = Set.of("audience", "identity");

  /** The names of headers by which a proxy says that it speaks for someone else. */
  private static final Pattern FORWARDING =
      Pattern.compile("forwarded|^via$|(real|client|connecting)[-_]ip$|external[-_]address$");

  private final Authoriser authoriser;
  private final Tokens tokens;
  private final Duration newPodWait;

  TokenEndpoint(Authoriser authoriser, Tokens tokens, Duration newPodWait) {
    this.authoriser = authoriser;
    this.tokens = tokens;
    this.newPodWait = newPodWait;
  }

  Answer answer(InetAddress caller, Question question) throws InterruptedException {
    Optional<Answer> fault = faultOf(question);
    if (fault.isPresent()) {
      return fault.get();
    }
    String audience = question.parameter("audience").orElseThrow();
    Optional<String> identity = question.parameter("identity");
    authoriser.awaitPodAt(caller, newPodWait);
    Verdict verdict = authoriser.decide(caller, audience, identity);
    if (!(verdict instanceof Verdict.Grant grant)) {
      return refusal(caller, verdict);
    }
    try {
      Tokens.Token token = tokens.get(grant);
      // The API server may have taken long, and the grant may have been withdrawn meanwhile.
      Verdict now = authoriser.decide(caller, audience, identity);
      return now.equals(grant)
          ? Answer.token(token.secret(), tokens.secondsLeft(token))
          : refusal(caller, now);
    } catch (ApiException e) {
      return failure(grant, e);
    }
  }

  /** What is wrong with a request, whoever sent it. */
  private static Optional<Answer> faultOf(Question question) {
    Map<String, String> headers = question.headers();
    if (!question.path().equals("/v1/token")) {
      return Optional.of(Status.NOT_FOUND.because("The only route is /v1/token"));
    }
    if (!question.method().equals("GET")) {
      return Optional.of(Status.METHOD_NOT_ALLOWED.because("Use GET"));
    }
    if (headers.containsKey("transfer-encoding")
        || !headers.getOrDefault("content-length", "0").equals("0")) {
      return Optional.of(Status.BODY_NOT_ALLOWED.because("Send no body"));
    }
    if (headers.keySet().stream().anyMatch(name -> FORWARDING.matcher(name).find())) {
      return Optional.of(Status.ACCESS_DENIED.because("Forwarded requests are refused"));
    }
    // A workload that is tricked into fetching a URL does not add this.
    if (!"true".equalsIgnoreCase(headers.get("lull-identity"))) {
      return Optional.of(Status.INVALID_REQUEST.because("Send the header Lull-Identity: true"));
    }
    if (question.parameter("audience").isEmpty()
        || !PARAMETERS.containsAll(question.parameters().keySet())) {
      return Optional.of(Status.INVALID_REQUEST.because("Ask for ?audience=A[&identity=NAME]"));
    }
    return Optional.empty();
  }

  private static Answer refusal(InetAddress caller, Verdict verdict) {
    if (verdict instanceof Verdict.Denied denied) {
      log.debug("Refused {}: {}", caller.getHostAddress(), denied.cause());
      return Status.ACCESS_DENIED.because("The caller has no such identity for this audience");
    }
    if (verdict instanceof Verdict.Unlisted unlisted) {
      return mayNotRequestIn(unlisted.namespace());
    }
    if (verdict instanceof Verdict.Ambiguous choice) {
      return Status.INVALID_REQUEST.because(
          "Add &identity= with one of: " + String.join(", ", choice.identities()));
    }
    return Status.TEMPORARILY_UNAVAILABLE.because("The agent is catching up with the cluster");
  }

  private static Answer failure(Verdict.Grant grant, ApiException failure) {
    if (failure.code() == 403) {
      return mayNotRequestIn(grant.account().namespace());
    }
    return Status.TEMPORARILY_UNAVAILABLE.because(
        "The API server issued no token: " + failure.reason());
  }

  private static Answer mayNotRequestIn(String namespace) {
    return Status.SERVER_ERROR.because(
        "The agent may not request tokens in the namespace "
            + namespace
            + ". Its operator must add that to --identity-namespaces and apply the RBAC rules");
  }
}
