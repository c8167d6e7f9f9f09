package dev.lull.internal.discovery;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.discovery.ApiGroupVersion;
import dev.lull.discovery.ApiGroupVersion.Entry;
import dev.lull.discovery.ApiGroupVersion.ResponseKind;
import dev.lull.discovery.ApiGroupVersion.Subresource;
import dev.lull.model.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * Reads discovery documents. What does not look like one is an error, never an empty list, and a
 * fault inside one group-version stays there.
 */
final class DiscoveryDocuments {
  static final int MAX_GROUP_VERSIONS = 5000;

  private static final Pattern NAME = Pattern.compile("(?!\\.\\.?$)[^/\\p{Cc}]{1,253}");

  private DiscoveryDocuments() {}

  /** The name of a group-version whose resources are in a document of their own. */
  record Listed(String group, String version) {}

  /** An {@code APIGroupDiscoveryList}, of v2 or v2beta1. */
  static List<ApiGroupVersion> aggregated(JsonNode document) {
    List<ApiGroupVersion> found = new ArrayList<>();
    for (JsonNode item : listIn(document, "APIGroupDiscoveryList", "items")) {
      checkArgument(item.isObject(), "a group is no object");
      String group = item.path("metadata").path("name").asString("");
      for (JsonNode version : list(item, "versions")) {
        checkCount(found);
        found.add(aggregated(listed(group, version.path("version")), version));
      }
    }
    return found;
  }

  /** The {@code APIVersions} at {@code /api}. */
  static List<Listed> coreVersions(JsonNode document) {
    List<Listed> found = new ArrayList<>();
    for (JsonNode version : listIn(document, "APIVersions", "versions")) {
      checkCount(found);
      found.add(listed("", version));
    }
    return found;
  }

  /** The {@code APIGroupList} at {@code /apis}, with each group's preferred version first. */
  static List<Listed> groups(JsonNode document) {
    Set<Listed> found = new LinkedHashSet<>();
    for (JsonNode item : listIn(document, "APIGroupList", "groups")) {
      String group = name(item.path("name").asString(""));
      JsonNode preferred = item.path("preferredVersion").path("version");
      if (!preferred.asString("").isEmpty()) {
        found.add(listed(group, preferred));
      }
      for (JsonNode version : list(item, "versions")) {
        checkCount(found);
        found.add(listed(group, version.path("version")));
      }
    }
    return List.copyOf(found);
  }

  /** An {@code APIResourceList}, whose {@code parent/sub} entries become subresources. */
  static List<Entry> legacy(JsonNode document) {
    Map<String, LegacyEntry> parents = new LinkedHashMap<>();
    Map<String, List<Subresource>> children = new HashMap<>();
    List<LegacyEntry> all =
        listIn(document, "APIResourceList", "resources")
            .valueStream()
            .map(entry -> read(entry, LegacyEntry.class))
            .toList();
    for (LegacyEntry entry : all) {
      if (!entry.name.contains("/")) {
        parents.putIfAbsent(entry.name, entry);
      }
    }
    for (LegacyEntry entry : all) {
      List<String> path = Splitter.on('/').limit(2).splitToList(entry.name);
      if (path.size() == 2) {
        parents.computeIfAbsent(path.get(0), entry::missingParent);
        children
            .computeIfAbsent(path.get(0), parent -> new ArrayList<>())
            .add(new Subresource(path.get(1), entry.responseKind(), entry.verbs));
      }
    }
    return parents.values().stream()
        .map(parent -> checked(parent.with(children.getOrDefault(parent.name, List.of()))))
        .toList();
  }

  private static ApiGroupVersion aggregated(Listed listed, JsonNode version) {
    List<Entry> entries;
    try {
      entries =
          list(version, "resources")
              .valueStream()
              .map(entry -> checked(read(entry, Entry.class)))
              .toList();
    } catch (IllegalArgumentException e) {
      return ApiGroupVersion.unknown(
          listed.group, listed.version, "Its discovery is malformed: " + e.getMessage());
    }
    boolean stale = version.path("freshness").asString("").equals("Stale");
    return new ApiGroupVersion(
        listed.group,
        listed.version,
        entries,
        stale ? Optional.of("The server reports it as Stale") : Optional.empty());
  }

  /** Go writes an empty list as null or not at all, so that is accepted if the kind is right. */
  private static JsonNode listIn(JsonNode document, String kind, String field) {
    String stated = document.path("kind").asString("");
    checkArgument(
        stated.equals(kind) || (stated.isEmpty() && document.path(field).isArray()),
        "it is no %s",
        kind);
    return list(document, field);
  }

  private static JsonNode list(JsonNode parent, String field) {
    JsonNode list = parent.path(field);
    checkArgument(list.isArray() || !parent.hasNonNull(field), "'%s' is no list", field);
    return list;
  }

  private static <T> T read(JsonNode entry, Class<T> type) {
    checkArgument(entry.isObject(), "a resource is no object");
    try {
      return Json.MAPPER.treeToValue(entry, type);
    } catch (JacksonException e) {
      throw new IllegalArgumentException("a resource has a field of the wrong type", e);
    }
  }

  private static Entry checked(Entry entry) {
    name(entry.resource());
    checkArgument(
        entry.namespaced() || entry.scope().equals("Cluster"), "a resource has no valid scope");
    return entry;
  }

  private static Listed listed(String group, JsonNode version) {
    return new Listed(group.isEmpty() ? group : name(group), name(version.asString("")));
  }

  @CanIgnoreReturnValue
  private static String name(String name) {
    checkArgument(NAME.matcher(name).matches(), "a name is missing or cannot be part of a path");
    return name;
  }

  private static void checkCount(Collection<?> found) {
    checkArgument(
        found.size() < MAX_GROUP_VERSIONS,
        "it lists more than %s group-versions",
        MAX_GROUP_VERSIONS);
  }

  /** Its null fields are made empty by the records that they go into. */
  record LegacyEntry(
      String name,
      String singularName,
      boolean namespaced,
      String group,
      String version,
      String kind,
      List<String> verbs,
      List<String> shortNames,
      List<String> categories) {

    LegacyEntry {
      name = Strings.nullToEmpty(name);
      verbs = verbs == null ? List.of() : List.copyOf(verbs);
      shortNames = shortNames == null ? List.of() : List.copyOf(shortNames);
      categories = categories == null ? List.of() : List.copyOf(categories);
    }

    ResponseKind responseKind() {
      return new ResponseKind(group, version, kind);
    }

    LegacyEntry missingParent(String parent) {
      return new LegacyEntry(parent, "", namespaced, "", "", "", List.of(), List.of(), List.of());
    }

    Entry with(List<Subresource> subresources) {
      return new Entry(
          name,
          responseKind(),
          namespaced ? "Namespaced" : "Cluster",
          singularName,
          verbs,
          shortNames,
          categories,
          subresources);
    }
  }
}
