package dev.lull.controllers.identity;

import com.google.common.base.Strings;
import dev.lull.controllers.identity.TokenResponse.Status;
import dev.lull.model.ApiException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.Fields;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The protocol of {@code GET /v1/token}. */
final class TokenEndpoint {
  private static final Logger log = LoggerFactory.getLogger(TokenEndpoint.class);
  private static final Set<String> PARAMETERS = Set.of("audience", "identity");

  /** The names of headers by which a proxy says that it speaks for someone else. */
  private static final Pattern FORWARDING =
      Pattern.compile("forwarded|^via$|(real|client|connecting)[-_]ip$|external[-_]address$");

  private final TokenAuthorizer authorizer;
  private final TokenCache tokens;
  private final Duration newPodWait;

  TokenEndpoint(TokenAuthorizer authorizer, TokenCache tokens, Duration newPodWait) {
    this.authorizer = authorizer;
    this.tokens = tokens;
    this.newPodWait = newPodWait;
  }

  TokenResponse answer(Request request) throws InterruptedException {
    Optional<TokenResponse> fault = faultOf(request);
    if (fault.isPresent()) {
      return fault.get();
    }
    Fields query;
    try {
      query = Request.extractQueryParameters(request);
    } catch (RuntimeException e) {
      return Status.INVALID_REQUEST.because("The query has a bad escape");
    }
    if (query.stream().anyMatch(Fields.Field::hasMultipleValues)) {
      return Status.INVALID_REQUEST.because("A parameter is given twice");
    }
    String audience = Strings.nullToEmpty(query.getValue("audience"));
    if (audience.isEmpty() || !PARAMETERS.containsAll(query.getNames())) {
      return Status.INVALID_REQUEST.because("Ask for ?audience=A[&identity=NAME]");
    }
    InetSocketAddress caller =
        (InetSocketAddress) request.getConnectionMetaData().getRemoteSocketAddress();
    return answer(
        caller.getAddress(),
        audience,
        Optional.ofNullable(Strings.emptyToNull(query.getValue("identity"))));
  }

  private TokenResponse answer(InetAddress caller, String audience, Optional<String> identity)
      throws InterruptedException {
    authorizer.awaitPodAt(caller, newPodWait);
    Decision decision = authorizer.decide(caller, audience, identity);
    if (!(decision instanceof Decision.Grant grant)) {
      return refusal(caller, decision);
    }
    try {
      TokenCache.Token token = tokens.get(grant);
      // The API server may have taken long, and the grant may have been withdrawn meanwhile.
      Decision now = authorizer.decide(caller, audience, identity);
      return now.equals(grant)
          ? TokenResponse.token(token.secret(), tokens.secondsLeft(token))
          : refusal(caller, now);
    } catch (ApiException e) {
      return failure(grant, e);
    }
  }

  /** What is wrong with a request's path, method or headers. */
  private static Optional<TokenResponse> faultOf(Request request) {
    HttpFields headers = request.getHeaders();
    if (!"/v1/token".equals(request.getHttpURI().getPath())) {
      return Optional.of(Status.NOT_FOUND.because("The only route is /v1/token"));
    }
    if (!request.getMethod().equals("GET")) {
      return Optional.of(Status.METHOD_NOT_ALLOWED.because("Use GET"));
    }
    if (headers.contains("Transfer-Encoding") || request.getLength() > 0) {
      return Optional.of(Status.BODY_NOT_ALLOWED.because("Send no body"));
    }
    if (headers.stream().anyMatch(header -> FORWARDING.matcher(header.getLowerCaseName()).find())) {
      return Optional.of(Status.ACCESS_DENIED.because("Forwarded requests are refused"));
    }
    // A workload that is tricked into fetching a URL does not add this.
    if (!"true".equalsIgnoreCase(String.join(",", headers.getValuesList("Lull-Identity")))) {
      return Optional.of(Status.INVALID_REQUEST.because("Send the header Lull-Identity: true"));
    }
    return Optional.empty();
  }

  private static TokenResponse refusal(InetAddress caller, Decision decision) {
    if (decision instanceof Decision.Denied denied) {
      log.debug("Refused {}: {}", caller.getHostAddress(), denied.cause());
      return Status.ACCESS_DENIED.because("The caller has no such identity for this audience");
    }
    if (decision instanceof Decision.NamespaceNotAllowed unlisted) {
      return mayNotRequestIn(unlisted.namespace());
    }
    if (decision instanceof Decision.Ambiguous choice) {
      return Status.INVALID_REQUEST.because(
          "Add &identity= with one of: " + String.join(", ", choice.identities()));
    }
    return Status.TEMPORARILY_UNAVAILABLE.because("The agent is catching up with the cluster");
  }

  private static TokenResponse failure(Decision.Grant grant, ApiException failure) {
    if (failure.code() == 403) {
      return mayNotRequestIn(grant.account().namespace());
    }
    return Status.TEMPORARILY_UNAVAILABLE.because(
        "The API server issued no token: " + failure.reason());
  }

  private static TokenResponse mayNotRequestIn(String namespace) {
    return Status.SERVER_ERROR.because(
        "The agent may not request tokens in the namespace "
            + namespace
            + ". Its operator must add that to --identity-namespaces and apply the RBAC rules");
  }
}
