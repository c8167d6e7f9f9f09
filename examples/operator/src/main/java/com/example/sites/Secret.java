package com.example.sites;

import dev.lull.model.ApiKind;
import dev.lull.model.Metadata;
import java.util.Map;
import java.util.UUID;

/** A Site's login. */
@ApiKind(version = "v1")
record Secret(Metadata metadata, Map<String, String> stringData) {
  static Secret withNewPassword(Site site) {
    String password = UUID.randomUUID().toString();
    return new Secret(
        Labels.childOf(site, "-login"),
        Map.of("password", password, "htpasswd", "admin:{PLAIN}" + password));
  }
}
