package dev.lull.internal.discovery;

import dev.lull.discovery.ApiCatalog;
import dev.lull.discovery.ApiGroupVersion;
import dev.lull.discovery.ApiResource;
import dev.lull.model.Change;
import dev.lull.model.Kind;
import dev.lull.spi.Discovery;
import dev.lull.spi.Informers;
import dev.lull.spi.Selection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/**
 * Hears of CRDs and APIServices, and asks for a refresh when one really changes.
 *
 * <p>The server updates its discovery from watches of its own, so a refresh can come too early. For
 * that reason each change leaves an expectation of the catalog, and refreshes go on, a few times,
 * until it is met.
 */
final class ApiWatcher {
  static final Selection CRDS =
      Selection.all(new Kind("apiextensions.k8s.io", "v1", "CustomResourceDefinition"))
          .keeping(
              List.of(
                  "/spec/group",
                  "/spec/versions/name",
                  "/spec/versions/served",
                  "/spec/versions/subresources",
                  "/status/acceptedNames",
                  "/status/conditions/type",
                  "/status/conditions/status"));
  static final Selection API_SERVICES =
      Selection.all(new Kind("apiregistration.k8s.io", "v1", "APIService"))
          .keeping(
              List.of(
                  "/spec/group",
                  "/spec/version",
                  "/spec/service",
                  "/spec/groupPriorityMinimum",
                  "/spec/versionPriority",
                  "/status/conditions/type",
                  "/status/conditions/status"));
  static final int MAX_TRIES = 6;

  private final Discovery discovery;
  private final Map<List<Object>, Expectation> expectations = new HashMap<>();

  ApiWatcher(Discovery discovery) {
    this.discovery = discovery;
  }

  void follow(Informers informers) {
    follow(informers, CRDS, ApiWatcher::showsCrd);
    follow(informers, API_SERVICES, ApiWatcher::showsApiService);
  }

  /** Checks a newly fetched catalog, and says whether it still lags behind some change. */
  synchronized boolean stillLags(ApiCatalog catalog) {
    expectations.values().removeIf(each -> each.met.test(catalog) || ++each.tries >= MAX_TRIES);
    return !expectations.isEmpty();
  }

  private void follow(Informers informers, Selection selection, Check check) {
    Informers.Registration registration = informers.register(this, selection, Map.of());
    registration.listen(
        new Informers.Handler() {
          private boolean wasCurrent;

          @Override
          public void changed(Change change) {
            if (change.changedBeyondMetadata()) {
              JsonNode object = change.object().tree();
              boolean exists = change.after() != null;
              expect(change, catalog -> check.shows(catalog, object, exists));
            }
          }

          /** Refreshes after a broken watch, during which the server may have been upgraded. */
          @Override
          public void freshnessChanged() {
            boolean current = registration.freshness().isCurrent();
            if (current && !wasCurrent) {
              discovery.refreshSoon();
            }
            wasCurrent = current;
          }
        });
  }

  private void expect(Change change, Predicate<ApiCatalog> met) {
    if (change.initial() && met.test(discovery.catalog())) {
      return;
    }
    synchronized (this) {
      expectations.put(
          List.of(change.object().kind(), change.object().name()), new Expectation(met));
    }
    discovery.refreshSoon();
  }

  private static boolean showsCrd(ApiCatalog catalog, JsonNode crd, boolean exists) {
    if (exists && !holds(crd, "Established")) {
      return true;
    }
    String plural = crd.at("/status/acceptedNames/plural").asString("");
    Map<String, Boolean> servedWithStatus = new HashMap<>();
    for (JsonNode version : crd.at("/spec/versions")) {
      if (exists && version.path("served").asBoolean(false)) {
        servedWithStatus.put(
            version.path("name").asString(""), version.path("subresources").has("status"));
      }
    }
    Map<String, Boolean> shown = new HashMap<>();
    for (ApiResource each :
        catalog.versions(
            crd.at("/spec/group").asString(""),
            crd.at("/status/acceptedNames/kind").asString(""))) {
      if (each.plural().equals(plural)) {
        shown.put(each.kind().version(), each.subresources().contains("status"));
      }
    }
    return shown.equals(servedWithStatus);
  }

  private static boolean showsApiService(ApiCatalog catalog, JsonNode apiService, boolean exists) {
    JsonNode spec = apiService.path("spec");
    if (!spec.hasNonNull("service")) {
      return true;
    }
    Optional<ApiGroupVersion> shown =
        catalog.groupVersion(
            spec.path("group").asString("") + "/" + spec.path("version").asString(""));
    return shown
        .map(each -> exists && each.doubt().isEmpty() == holds(apiService, "Available"))
        .orElse(!exists);
  }

  private static boolean holds(JsonNode object, String condition) {
    return object
        .at("/status/conditions")
        .valueStream()
        .anyMatch(
            each ->
                each.path("type").asString("").equals(condition)
                    && each.path("status").asString("").equals("True"));
  }

  private interface Check {
    boolean shows(ApiCatalog catalog, JsonNode object, boolean exists);
  }

  private static final class Expectation {
    final Predicate<ApiCatalog> met;
    int tries;

    Expectation(Predicate<ApiCatalog> met) {
      this.met = met;
    }
  }
}
