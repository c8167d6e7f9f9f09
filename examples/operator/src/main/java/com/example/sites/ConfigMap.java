package com.example.sites;

import dev.lull.model.ApiKind;
import dev.lull.model.Metadata;
import java.util.Map;
import java.util.Optional;

/** A Site's files. */
@ApiKind(version = "v1")
record ConfigMap(Metadata metadata, Map<String, String> data) {
  private static final String TLS =
      "listen 443 ssl; ssl_certificate /tls/tls.crt; ssl_certificate_key /tls/tls.key;";
  private static final String LOGIN = "auth_basic site; auth_basic_user_file /login/htpasswd;";

  static ConfigMap pagesOf(Site site) {
    return new ConfigMap(Labels.childOf(site, "-pages"), site.spec().pages());
  }

  static Optional<ConfigMap> settingsOf(Site site) {
    if (site.spec().tlsSecret() == null && !site.spec().login()) {
      return Optional.empty();
    }
    String listen = site.spec().tlsSecret() == null ? "listen 80;" : TLS;
    String server =
        "server { root /usr/share/nginx/html; %s %s }"
            .formatted(listen, site.spec().login() ? LOGIN : "");
    return Optional.of(
        new ConfigMap(Labels.childOf(site, "-settings"), Map.of("default.conf", server)));
  }
}
