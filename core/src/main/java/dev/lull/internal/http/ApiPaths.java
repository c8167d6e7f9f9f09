package dev.lull.internal.http;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.UrlEscapers;
import dev.lull.discovery.ApiResource;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import java.net.URLEncoder;
import java.util.StringJoiner;

/** Builds request targets, so that no name can act as part of a URL. */
public final class ApiPaths {
  private ApiPaths() {}

  /** The objects of one namespace, or of the whole cluster. */
  public static String collection(ApiResource resource, String namespace) {
    Kind kind = resource.kind();
    return (kind.group().isEmpty() ? "/api" : "/apis" + segment(kind.group()))
        + segment(kind.version())
        + (resource.namespaced() && !namespace.isEmpty() ? "/namespaces" + segment(namespace) : "")
        + segment(resource.plural());
  }

  /** One object. */
  public static String object(ApiResource resource, Key key) {
    checkArgument(
        !resource.namespaced() || !key.namespace().isEmpty(),
        "%s %s needs a namespace",
        resource.kind().name(),
        key);
    return collection(resource, key.namespace()) + segment(key.name());
  }

  /** A slash and one escaped step of a path. */
  public static String segment(String name) {
    checkArgument(
        !name.isEmpty() && !name.equals(".") && !name.equals("..") && !name.contains("/"),
        "'%s' cannot be a name in Kubernetes",
        name);
    return "/" + UrlEscapers.urlPathSegmentEscaper().escape(name);
  }

  /** A query from names and values in turn. Empty values are left out. */
  public static String query(String... namesAndValues) {
    StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
    for (int i = 0; i < namesAndValues.length; i += 2) {
      if (!namesAndValues[i + 1].isEmpty()) {
        query.add(
            URLEncoder.encode(namesAndValues[i], UTF_8)
                + "="
                + URLEncoder.encode(namesAndValues[i + 1], UTF_8));
      }
    }
    return query.toString();
  }
}
