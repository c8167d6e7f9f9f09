package dev.lull.discovery;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.base.Strings;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one version of one API group serves.
 *
 * @param group empty for the core group
 * @param entries as last seen; empty and in doubt if they never were
 * @param doubt why the entries may be out of date; empty if they are current
 */
public record ApiGroupVersion(
    String group, String version, List<Entry> entries, Optional<String> doubt) {

  /** Copies the list. */
  public ApiGroupVersion {
    entries = List.copyOf(entries);
  }

  /** A group-version that has just answered. */
  public static ApiGroupVersion current(String group, String version, List<Entry> entries) {
    return new ApiGroupVersion(group, version, entries, Optional.empty());
  }

  /** A group-version that exists, but whose resources could not be learned. */
  public static ApiGroupVersion unknown(String group, String version, String reason) {
    return new ApiGroupVersion(group, version, List.of(), Optional.of(reason));
  }

  /** This, but with the earlier entries if it is in doubt and has none of its own. */
  public ApiGroupVersion orLastGood(Optional<ApiGroupVersion> earlier) {
    return doubt.isPresent() && entries.isEmpty() && earlier.isPresent()
        ? new ApiGroupVersion(group, version, earlier.get().entries, doubt)
        : this;
  }

  /** The group and version as a manifest spells them: {@code v1} or {@code apps/v1}. */
  public String apiVersion() {
    return group.isEmpty() ? version : group + "/" + version;
  }

  /**
   * A resource, with the fields of aggregated discovery's JSON.
   *
   * @param resource the plural
   * @param responseKind without a kind if only subresources are served
   * @param scope {@code Namespaced} or {@code Cluster}
   */
  public record Entry(
      String resource,
      ResponseKind responseKind,
      String scope,
      String singularResource,
      List<String> verbs,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> shortNames,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> categories,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Subresource> subresources) {

    /** Turns what JSON left out into empty values. */
    public Entry {
      resource = Strings.nullToEmpty(resource);
      responseKind = requireNonNullElse(responseKind, ResponseKind.NONE);
      scope = Strings.nullToEmpty(scope);
      singularResource = Strings.nullToEmpty(singularResource);
      verbs = copy(verbs);
      shortNames = copy(shortNames);
      categories = copy(categories);
      subresources = copy(subresources);
    }

    /** Whether its objects live in namespaces. */
    public boolean namespaced() {
      return scope.equals("Namespaced");
    }
  }

  /**
   * A path below an object.
   *
   * @param subresource such as {@code status}
   */
  public record Subresource(String subresource, ResponseKind responseKind, List<String> verbs) {
    /** Turns what JSON left out into empty values. */
    public Subresource {
      subresource = Strings.nullToEmpty(subresource);
      responseKind = requireNonNullElse(responseKind, ResponseKind.NONE);
      verbs = copy(verbs);
    }
  }

  /** The type that a path answers with. An empty group or version means the enclosing one. */
  public record ResponseKind(String group, String version, String kind) {
    /** For a path that answers with nothing. */
    private static final ResponseKind NONE = new ResponseKind("", "", "");

    /** Turns what JSON left out into empty values. */
    public ResponseKind {
      group = Strings.nullToEmpty(group);
      version = Strings.nullToEmpty(version);
      kind = Strings.nullToEmpty(kind);
    }
  }

  private static <T> List<T> copy(@Nullable List<T> list) {
    return list == null ? List.of() : List.copyOf(list);
  }
}
