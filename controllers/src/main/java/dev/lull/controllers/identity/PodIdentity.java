package dev.lull.controllers.identity;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.CaseFormat;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.Controller;
import dev.lull.Source;
import dev.lull.controllers.crd.Schemas;
import dev.lull.model.Kind;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Pod identity: its controllers and its token endpoint. An instance serves one manager.
 *
 * <pre>{@code
 * PodIdentity identity = new PodIdentity(settings);
 * identity.controllers().forEach(builder::add);
 * try (Manager manager = builder.start(); identity) {
 *   identity.listen();
 *   manager.awaitShutdown();
 * }
 * }</pre>
 */
public final class PodIdentity implements AutoCloseable {
  static final String GROUP = "identity.lull.dev";

  private final IdentitySettings settings;
  private final TokenServerLimits limits;
  private final TokenAuthorizer authorizer;
  private @Nullable TokenServer server;
  private boolean closed;

  /** Starts nothing. */
  public PodIdentity(IdentitySettings settings) {
    this(settings, TokenServerLimits.DEFAULT);
  }

  PodIdentity(IdentitySettings settings, TokenServerLimits limits) {
    this.settings = settings;
    this.limits = limits;
    this.authorizer = new TokenAuthorizer(settings);
  }

  /** New trees of the four CustomResourceDefinitions. */
  public static List<ObjectNode> crds() {
    Schemas schemas = new Schemas(PodIdentity.class, List.of("schemas", "columns"));
    return List.of(
        define(schemas, Identity.class, "identities", "id"),
        define(schemas, IdentityBinding.class, "identitybindings", "idb"),
        define(schemas, IdentityException.class, "identityexceptions", "idx"),
        define(schemas, AssignedIdentity.class, "assignedidentities", "aid"));
  }

  /** The kinds of those CRDs. */
  public static List<Kind> kinds() {
    return Stream.of(
            Identity.class, IdentityBinding.class, IdentityException.class, AssignedIdentity.class)
        .map(type -> Source.of(type).kind())
        .toList();
  }

  /** The controllers, all for one manager. For a single node there is one, which only reads. */
  public List<Controller<?>> controllers() {
    if (settings.node().isPresent()) {
      return List.of(authorizer);
    }
    return List.of(
        authorizer,
        new AssignmentController(),
        new Readiness.OfIdentities(),
        new Readiness.OfBindings());
  }

  /**
   * Opens the token endpoint, if the settings give it an address. It answers 503 until the
   * controllers have started. Calling it again changes nothing.
   *
   * @return the bound address, which shows the port that the system chose for port 0
   * @throws UncheckedIOException if the address cannot be bound
   */
  @CanIgnoreReturnValue
  public synchronized Optional<InetSocketAddress> listen() {
    checkState(!closed, "Pod identity is closed");
    if (server == null && settings.listen().isPresent()) {
      TokenCache tokens = new TokenCache(authorizer::requestToken, authorizer::now);
      TokenEndpoint endpoint = new TokenEndpoint(authorizer, tokens, limits.newPodWait());
      server = new TokenServer(settings.listen().get(), limits, endpoint);
    }
    return Optional.ofNullable(server).map(TokenServer::address);
  }

  /**
   * Closes the endpoint and its connections. A TokenRequest that is under way may last until the
   * manager closes; its token goes to nobody.
   */
  @Override
  public synchronized void close() {
    closed = true;
    if (server != null) {
      server.close();
    }
  }

  private static ObjectNode define(
      Schemas schemas, Class<?> type, String plural, String shortName) {
    Kind kind = Source.of(type).kind();
    String columns = CaseFormat.UPPER_CAMEL.to(CaseFormat.LOWER_CAMEL, kind.name()) + "Columns";
    return schemas.define(kind, plural, "Namespaced", shortName, columns);
  }
}
