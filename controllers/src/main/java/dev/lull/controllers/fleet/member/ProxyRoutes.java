package dev.lull.controllers.fleet.member;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Strings;
import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Listener;
import dev.lull.Source;
import dev.lull.controllers.fleet.credential.Manifests;
import dev.lull.model.Change;
import dev.lull.model.Freshness;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * The ConfigMap that says which member may be reached through which proxy, and at which server.
 * Without it, whoever writes a member's Secret could have the agent send plain text to any port,
 * and reach whatever lies behind a proxy. It is watched only once a kubeconfig names a proxy.
 */
public final class ProxyRoutes {
  static final String NAME = "lull-proxies";

  private final Cluster hub;
  private final Key key;
  private final Consumer<String> wake;
  private final Set<String> users = ConcurrentHashMap.newKeySet();
  private volatile boolean listed;

  ProxyRoutes(Cluster hub, String namespace, Consumer<String> wake) {
    this.hub = hub;
    this.key = keyIn(namespace);
    this.wake = wake;
  }

  /** Of the ConfigMap. */
  public static Key keyIn(String namespace) {
    return Key.of(namespace, NAME);
  }

  /**
   * A member's entry: the proxy without its login, a space, and the server.
   *
   * @throws IllegalArgumentException if the proxy's URL is unusable, without quoting it
   */
  public static String route(String proxyUrl, String server) {
    String form =
        "A proxy must be http://, https:// or socks5://, then [USER:PASSWORD@]HOST[:PORT]";
    URI url;
    try {
      url = new URI(proxyUrl);
    } catch (URISyntaxException quotesThePassword) {
      throw new IllegalArgumentException(form);
    }
    String scheme = Strings.nullToEmpty(url.getScheme());
    checkArgument(
        scheme.matches("https?|socks5")
            && url.getHost() != null
            && url.getPort() <= 0xFFFF
            && url.getRawPath().matches("/?")
            && url.getRawQuery() == null
            && url.getRawFragment() == null,
        "%s",
        form);
    checkArgument(
        !scheme.equals("socks5") || url.getRawUserInfo() == null,
        "A socks5:// proxy cannot have a login");
    String port = url.getPort() < 0 ? "" : ":" + url.getPort();
    return scheme + "://" + url.getHost() + port + " " + server;
  }

  static void check(Optional<RawObject> routes, String member, String route)
      throws RefusedException {
    if (routes.filter(found -> entry(found, member).equals(route)).isEmpty()) {
      throw RefusedException.insecure(
          "A member's kubeconfig may set cluster.proxy-url only if the ConfigMap %s lists that proxy and server for it, as lull join does"
              .formatted(NAME));
    }
  }

  private static String entry(RawObject routes, String member) {
    return routes.tree().path("data").path(member).asString("").strip();
  }

  /** Checks against the cache, and wakes the member when the answer may have changed. */
  void check(String member, String route) throws RefusedException {
    users.add(member);
    Cache<RawObject> cache =
        hub.watch(
            "fleet-proxies",
            Source.of(Manifests.CONFIG_MAP).inNamespace(key.namespace()).named(NAME),
            new Listener() {
              @Override
              public void changed(Change change) {
                recheck();
              }

              @Override
              public void recheck() {
                users.forEach(wake);
              }
            });
    Freshness freshness = cache.freshness();
    if (freshness.isCurrent()) {
      listed = true;
    } else if (!listed) {
      throw freshness.state() != Freshness.State.STALE
          ? RefusedException.undecided()
          : RefusedException.bad("Cannot read the ConfigMap " + NAME + ": " + freshness.reason());
    }
    check(cache.get(key), member, route);
  }

  void forget(String member) {
    users.remove(member);
  }
}
