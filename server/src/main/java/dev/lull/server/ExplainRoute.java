package dev.lull.server;

import dev.lull.Explanation;
import dev.lull.Manager;
import dev.lull.discovery.ApiCatalog;
import dev.lull.discovery.ApiResource;
import dev.lull.model.Key;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** {@code /explain?kind=site&name=web}, with {@code &namespace=} for a namespaced kind. */
record ExplainRoute(Manager manager, Function<Key, Explained> source) implements Route {
  @Override
  public Optional<Response> answer(Request request) {
    return request.path().equals("/explain")
        ? Optional.of(
            explain(
                request.parameter("kind"),
                request.parameter("namespace"),
                request.parameter("name")))
        : Optional.empty();
  }

  private Response explain(String typedKind, String namespace, String name) {
    if (typedKind.isEmpty() || name.isEmpty()) {
      return Response.text(400, "Ask for /explain?kind=KIND&name=NAME[&namespace=NS]");
    }
    ApiCatalog apis = manager.cluster().apis();
    List<ApiResource> resources = apis.resolve(typedKind);
    if (resources.isEmpty()) {
      return apis.failure()
          .map(why -> Response.text(503, "The cluster's kinds are not known: " + why))
          .orElseGet(() -> Response.text(400, "The cluster has no kind '" + typedKind + "'"));
    }
    ApiResource resource = resources.get(0);
    String kind = resource.kind().name();
    if (resource.namespaced() && namespace.isEmpty()) {
      return Response.text(400, kind + " is namespaced; say in which namespace");
    }
    Explained explained = source.apply(Key.of(resource.namespaced() ? namespace : "", name));
    List<Explanation> namesakes = explained.explanations();
    // A controller's own loops have no kind. They follow its objects.
    boolean reconciled = namesakes.stream().anyMatch(each -> each.kind().equals(kind));
    Map<String, Object> answer = new LinkedHashMap<>(explained.moreFields());
    answer.put("leading", manager.health().leading());
    answer.put("kind", kind);
    answer.put(
        "explanations",
        namesakes.stream()
            .filter(each -> each.kind().equals(kind) || (reconciled && each.kind().isEmpty()))
            .toList());
    return Response.json(answer);
  }
}
