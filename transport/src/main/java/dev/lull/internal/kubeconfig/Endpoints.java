package dev.lull.internal.kubeconfig;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import com.google.common.net.HostAndPort;
import dev.lull.access.ClusterAccess;
import dev.lull.model.Json;
import dev.lull.model.Timing;
import dev.lull.spi.Timings;
import java.io.File;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.X509TrustManager;

/** Finds the endpoint that a {@link ClusterAccess} describes. */
public final class Endpoints {
  private static final Set<String> CONTEXT_FIELDS =
      Set.of("cluster", "user", "namespace", "extensions");
  private static final Set<String> CLUSTER_FIELDS =
      Set.of(
          "server",
          "certificate-authority",
          "certificate-authority-data",
          "insecure-skip-tls-verify",
          "tls-server-name",
          "proxy-url",
          "disable-compression",
          "extensions");

  private final Map<String, String> environment;
  private final Path serviceAccount;
  private final Duration refreshTimeout;
  private final InstantSource clock;

  Endpoints(
      Map<String, String> environment,
      Path serviceAccount,
      Duration refreshTimeout,
      InstantSource clock) {
    this.clock = clock;
    this.environment = Maps.filterValues(environment, value -> !value.isEmpty());
    this.serviceAccount = serviceAccount;
    this.refreshTimeout = refreshTimeout;
  }

  /**
   * Reads and checks the settings. It runs no program and opens no connection.
   *
   * @throws IllegalArgumentException with one line that names the fault and quotes no secret
   */
  public static Endpoint resolve(ClusterAccess access, Timings timings) {
    return new Endpoints(
            System.getenv(),
            Path.of("/var/run/secrets/kubernetes.io/serviceaccount"),
            timings.of(Timing.REQUEST_TIMEOUT),
            // Credentials expire by the server's time, whatever clock a manager was given.
            InstantSource.system())
        .resolve(access);
  }

  Endpoint resolve(ClusterAccess access) {
    if (access instanceof ClusterAccess.KubeconfigText text) {
      return fromContext(Kubeconfig.parse(text.yaml()), "");
    } else if (access instanceof ClusterAccess.KubeconfigFiles named) {
      return named.files().isEmpty()
          ? standard(named.context())
          : fromContext(Kubeconfig.read(named.files()), named.context());
    } else if (access instanceof ClusterAccess.InCluster) {
      return inCluster();
    }
    throw new IllegalArgumentException(
        "This backend cannot use %s: choose the backend of that client".formatted(access));
  }

  private Endpoint standard(String context) {
    String listed = environment.get("KUBECONFIG");
    if (listed != null) {
      List<Path> files =
          Splitter.on(File.pathSeparator)
              .omitEmptyStrings()
              .splitToStream(listed)
              .map(Path::of)
              .filter(Files::exists)
              .toList();
      checkArgument(!files.isEmpty(), "No file that KUBECONFIG names exists");
      return fromContext(Kubeconfig.read(files), context);
    }
    Path usual =
        Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")), ".kube/config");
    if (Files.exists(usual) || !context.isEmpty()) {
      return fromContext(Kubeconfig.read(List.of(usual)), context);
    }
    checkArgument(
        environment.containsKey("KUBERNETES_SERVICE_HOST"),
        "No cluster is configured: KUBECONFIG is not set, %s does not exist, and this is not a Pod",
        usual);
    return inCluster();
  }

  private Endpoint inCluster() {
    String host = environment.get("KUBERNETES_SERVICE_HOST");
    String port = environment.get("KUBERNETES_SERVICE_PORT");
    if (host == null || port == null) {
      throw new IllegalArgumentException(
          "This is not a Pod: KUBERNETES_SERVICE_HOST or KUBERNETES_SERVICE_PORT is not set");
    }
    Section pod =
        new Section(
            "The Pod's ServiceAccount",
            Optional.empty(),
            Json.object()
                .put("server", "https://" + HostAndPort.fromHost(host) + ":" + port)
                .put("certificate-authority", serviceAccount.resolve("ca.crt").toString())
                .put("tokenFile", serviceAccount.resolve("token").toString())
                .put("namespace", serviceAccount.resolve("namespace").toString()));
    Optional<String> namespace =
        Files.exists(pod.path("namespace"))
            ? Optional.of(pod.file("namespace").strip())
            : Optional.empty();
    return endpoint(pod, pod, "", namespace);
  }

  private Endpoint fromContext(Kubeconfig kubeconfig, String name) {
    Section context = kubeconfig.context(name);
    context.allowOnly(CONTEXT_FIELDS);
    Section cluster = kubeconfig.named("cluster", context.required("cluster"));
    cluster.allowOnly(CLUSTER_FIELDS);
    Section user =
        context.has("user")
            ? kubeconfig.named("user", context.required("user"))
            : context.section("user");
    user.allowOnly(Users.FIELDS);
    return endpoint(cluster, user, context.text("user").orElse(""), context.text("namespace"));
  }

  private Endpoint endpoint(
      Section cluster, Section user, String userName, Optional<String> namespace) {
    URI server = server(cluster);
    String host = HostAndPort.fromString(server.getHost()).getHost();
    cluster.check(
        ProxyRoute.keepsSecrets(server) || !Users.hasCredentials(user),
        "server",
        "must be https, or the user's credentials would cross the network in the clear");
    String tlsServerName = cluster.text("tls-server-name").orElse(host);
    cluster.check(tlsServerName.matches("[\\w.:%-]+"), "tls-server-name", "is not a host name");
    return new Endpoint(
        server,
        namespace,
        trust(cluster),
        tlsServerName,
        ProxyRoute.choose(cluster, server, environment),
        !cluster.flag("disable-compression"),
        Users.impersonation(user),
        credentials(cluster, user, userName));
  }

  /** As for kubectl, a token beats a provider, and any stored credentials beat a plugin. */
  private CredentialProvider credentials(Section cluster, Section user, String userName) {
    user.check(
        !user.has("exec") || !user.has("auth-provider"),
        "exec",
        "cannot be set together with auth-provider");
    if (user.has("exec") && !Users.hasStaticCredentials(user)) {
      ExecPlugin plugin = ExecPlugin.read(user.section("exec"), cluster);
      return new RefreshingCredentials(() -> plugin.run(refreshTimeout), clock);
    }
    StoredCredentials stored = new StoredCredentials(user);
    if (!user.has("auth-provider") || stored.current(() -> false).authorization().isPresent()) {
      return stored;
    }
    OidcProvider oidc =
        new OidcProvider(new OidcTokens(user, userName), environment, refreshTimeout, clock);
    return new RefreshingCredentials(
        () -> oidc.issue(stored.current(() -> false).certificate()), clock);
  }

  private static URI server(Section cluster) {
    String text = cluster.required("server").strip();
    if (!text.contains("://")) {
      boolean impliesTls =
          cluster.has(cluster.pemField("certificate-authority"))
              || cluster.flag("insecure-skip-tls-verify");
      cluster.check(impliesTls, "server", "must start with https:// or http://");
      text = "https://" + text;
    }
    URI url;
    try {
      url = new URI(text).parseServerAuthority();
    } catch (URISyntaxException e) {
      throw cluster.invalid("server", "is not a URL: " + e.getReason());
    }
    String scheme = Strings.nullToEmpty(url.getScheme()).toLowerCase(Locale.ROOT);
    cluster.check(scheme.matches("https?"), "server", "must start with https:// or http://");
    cluster.check(
        url.getHost() != null && url.getPort() != 0 && url.getPort() <= 0xFFFF,
        "server",
        "has no valid host and port");
    cluster.check(
        url.getRawUserInfo() == null && url.getRawQuery() == null && url.getRawFragment() == null,
        "server",
        "must have no user name, query or fragment");
    String prefix = CharMatcher.is('/').trimTrailingFrom(url.getRawPath());
    return URI.create(scheme + "://" + url.getRawAuthority() + prefix);
  }

  private static X509TrustManager trust(Section cluster) {
    String field = cluster.pemField("certificate-authority");
    if (cluster.flag("insecure-skip-tls-verify")) {
      cluster.check(
          !cluster.has(field), field, "cannot be set together with insecure-skip-tls-verify");
      return new Tls.TrustAll();
    }
    return Tls.trusting(cluster, "certificate-authority");
  }
}
