package dev.lull.controllers.discovery;

import com.google.common.base.Strings;
import dev.lull.Source;
import dev.lull.model.ApiKind;
import dev.lull.model.Condition;
import dev.lull.model.Key;
import dev.lull.model.Metadata;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What is cached of an APIService. */
@ApiKind(group = "apiregistration.k8s.io", version = "v1", kind = "APIService")
record ApiService(Metadata metadata, Spec spec, @Nullable Status status) {
  static final String BY_SERVICE = "service";
  static final Source<ApiService> SOURCE =
      Source.of(ApiService.class)
          .keeping("/spec", "/status/conditions/type", "/status/conditions/status")
          .indexedBy(BY_SERVICE, each -> each.service().stream().map(Key::toString).toList());

  /** Empty for a group-version that the hub serves itself. */
  Optional<Key> service() {
    return Optional.ofNullable(spec.service).map(ref -> Key.of(ref.namespace, ref.name));
  }

  boolean available() {
    return status != null
        && status.conditions != null
        && status.conditions.stream().anyMatch(c -> c.type().equals("Available") && c.holds());
  }

  record Spec(
      String group,
      String version,
      @Nullable ServiceReference service,
      String caBundle,
      boolean insecureSkipTLSVerify,
      int groupPriorityMinimum,
      int versionPriority) {
    Spec {
      group = Strings.nullToEmpty(group);
      caBundle = Strings.nullToEmpty(caBundle);
    }
  }

  record ServiceReference(String namespace, String name, int port) {}

  record Status(@Nullable List<Condition> conditions) {}
}
