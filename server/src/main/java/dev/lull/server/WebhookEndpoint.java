package dev.lull.server;

import dev.lull.model.Json;
import java.net.URI;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Where the API server finds an operator's webhooks.
 *
 * @param url null to go through the Service
 */
record WebhookEndpoint(String operator, String namespace, @Nullable URI url) {
  String service() {
    return operator + "-webhook";
  }

  String secret() {
    return operator + "-webhook-tls";
  }

  /** The names that a certificate must have. */
  Set<String> hosts() {
    Set<String> hosts = new TreeSet<>(Set.of(service() + "." + namespace + ".svc"));
    if (url != null) {
      hosts.add(ServingCertificate.canonical(url.getHost()));
    }
    return hosts;
  }

  ObjectNode clientConfig(String webhook) {
    ObjectNode config = Json.object();
    if (url != null) {
      return config.put("url", url + "/" + webhook);
    }
    // The null makes an apply remove a URL that a run outside the cluster has left behind.
    config
        .putNull("url")
        .putObject("service")
        .put("namespace", namespace)
        .put("name", service())
        .put("port", Operator.WEBHOOK_PORT)
        .put("path", "/" + webhook);
    return config;
  }

  /**
   * Points a webhook of this operator's to its URL, if it has one.
   *
   * @param starting whether to take over from another URL. That happens only once, so that two
   *     processes cannot take a webhook from each other without end
   * @return whether the webhook now leads here, and not to another installation
   */
  boolean claim(JsonNode webhook, boolean starting) {
    ObjectNode config = webhook.withObjectProperty("clientConfig");
    JsonNode service = config.path("service");
    boolean viaService =
        service.path("namespace").asString("").equals(namespace)
            && service.path("name").asString("").equals(service());
    if (url == null) {
      return viaService;
    }
    String present = config.path("url").asString("");
    if (viaService || (starting && !present.isEmpty())) {
      String path = viaService ? service.path("path").asString("") : present;
      config.remove("service");
      config.put("url", url + "/" + path.substring(path.lastIndexOf('/') + 1));
      return true;
    }
    return present.startsWith(url + "/");
  }
}
