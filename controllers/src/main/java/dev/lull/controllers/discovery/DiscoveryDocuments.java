package dev.lull.controllers.discovery;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.lull.discovery.ApiGroupVersion;
import dev.lull.discovery.ApiGroupVersion.Entry;
import dev.lull.discovery.ApiGroupVersion.ResponseKind;
import dev.lull.discovery.ApiGroupVersion.Subresource;
import dev.lull.model.Json;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The discovery documents of one merged list. Each is rendered once, when first asked for. */
final class DiscoveryDocuments {
  private static final String STALE_WARNING =
      "299 - \"Discovery of this version is stale; these are its last known resources\"";

  private final List<ApiGroupVersion> merged;
  private final Map<String, List<ApiGroupVersion>> groups = new LinkedHashMap<>();
  private final Map<List<Object>, DiscoveryReply> rendered = new ConcurrentHashMap<>();

  DiscoveryDocuments(List<ApiGroupVersion> merged) {
    this.merged = merged;
    merged.forEach(
        each -> groups.computeIfAbsent(each.group(), group -> new ArrayList<>()).add(each));
  }

  boolean isOf(List<ApiGroupVersion> list) {
    return merged.equals(list);
  }

  /** Answers a GET of a path whose first step is {@code api} or {@code apis}. */
  DiscoveryReply get(List<String> path, String accept, String ifNoneMatch) {
    Optional<DiscoveryFormat> format =
        DiscoveryFormat.negotiate(
            accept,
            path.size() == 1
                ? EnumSet.allOf(DiscoveryFormat.class)
                : Set.of(DiscoveryFormat.LEGACY));
    if (format.isEmpty()) {
      return DiscoveryReply.failure(406, "NotAcceptable", "Only application/json is served");
    }
    List<Object> key = List.of(path, format.get());
    DiscoveryReply reply = rendered.get(key);
    if (reply == null) {
      reply = render(path, format.get());
    }
    if (reply.status() != 200) {
      return reply;
    }
    rendered.putIfAbsent(key, reply);
    String etag = reply.headers().get("ETag");
    boolean unchanged =
        Splitter.on(',')
            .trimResults()
            .splitToStream(ifNoneMatch)
            .anyMatch(tag -> tag.equals(etag) || tag.equals("W/" + etag) || tag.equals("*"));
    return unchanged ? new DiscoveryReply(304, reply.headers(), "") : reply;
  }

  private DiscoveryReply render(List<String> path, DiscoveryFormat format) {
    boolean core = path.get(0).equals("api");
    if (path.size() == 1) {
      Map<String, List<ApiGroupVersion>> listed =
          Maps.filterKeys(groups, group -> group.isEmpty() == core);
      ObjectNode root =
          format != DiscoveryFormat.LEGACY
              ? aggregated(listed, format)
              : core ? coreVersions() : groupList(listed);
      return found(root, format, false);
    }
    List<ApiGroupVersion> versions = groups.getOrDefault(core ? "" : path.get(1), List.of());
    if (!core && path.size() == 2 && !versions.isEmpty()) {
      return found(group(typed("APIGroup"), versions), format, false);
    }
    return versions.stream()
        .filter(each -> path.size() == (core ? 2 : 3))
        .filter(each -> each.version().equals(Iterables.getLast(path)))
        .findFirst()
        .map(DiscoveryDocuments::resourceList)
        .orElseGet(
            () ->
                DiscoveryReply.failure(
                    404, "NotFound", "There is no such discovery document, and this is no proxy"));
  }

  private static ObjectNode aggregated(
      Map<String, List<ApiGroupVersion>> listed, DiscoveryFormat format) {
    ObjectNode root =
        typed(DiscoveryFormat.KIND).put("apiVersion", DiscoveryFormat.GROUP + "/" + format.version);
    root.putObject("metadata");
    ArrayNode items = root.putArray("items");
    listed.forEach(
        (name, versions) -> {
          ObjectNode item = items.addObject();
          ObjectNode metadata = item.putObject("metadata");
          if (!name.isEmpty()) {
            metadata.put("name", name);
          }
          for (ApiGroupVersion each : versions) {
            ObjectNode version =
                item.withArrayProperty("versions").addObject().put("version", each.version());
            if (!each.entries().isEmpty()) {
              version.set("resources", Json.MAPPER.valueToTree(each.entries()));
            }
            version.put("freshness", each.doubt().isEmpty() ? "Current" : "Stale");
          }
        });
    return root;
  }

  private ObjectNode coreVersions() {
    ObjectNode root = Json.object().put("kind", "APIVersions");
    ArrayNode versions = root.putArray("versions");
    groups.getOrDefault("", List.of()).forEach(each -> versions.add(each.version()));
    root.putArray("serverAddressByClientCIDRs");
    return root;
  }

  private static ObjectNode groupList(Map<String, List<ApiGroupVersion>> listed) {
    ObjectNode root = typed("APIGroupList");
    ArrayNode items = root.putArray("groups");
    listed.values().forEach(versions -> items.add(group(Json.object(), versions)));
    return root;
  }

  private static ObjectNode group(ObjectNode group, List<ApiGroupVersion> versions) {
    ArrayNode list = group.put("name", versions.get(0).group()).putArray("versions");
    versions.forEach(
        each ->
            list.addObject().put("groupVersion", each.apiVersion()).put("version", each.version()));
    return group.set("preferredVersion", list.get(0));
  }

  /** A legacy document cannot say Stale, so an empty one would claim that nothing is served. */
  private static DiscoveryReply resourceList(ApiGroupVersion served) {
    if (served.doubt().isPresent() && served.entries().isEmpty()) {
      return DiscoveryReply.unavailable(served.apiVersion() + " is stale: " + served.doubt().get());
    }
    ObjectNode root = typed("APIResourceList").put("groupVersion", served.apiVersion());
    ArrayNode resources = root.putArray("resources");
    for (Entry entry : served.entries()) {
      if (!entry.responseKind().kind().isEmpty()) {
        ObjectNode resource =
            resource(served, entry.resource(), entry, entry.responseKind(), entry.verbs())
                .put("singularName", entry.singularResource());
        entry.shortNames().forEach(name -> resource.withArrayProperty("shortNames").add(name));
        entry.categories().forEach(name -> resource.withArrayProperty("categories").add(name));
        resources.add(resource);
      }
      for (Subresource sub : entry.subresources()) {
        String name = entry.resource() + "/" + sub.subresource();
        resources.add(resource(served, name, entry, sub.responseKind(), sub.verbs()));
      }
    }
    return found(root, DiscoveryFormat.LEGACY, served.doubt().isPresent());
  }

  private static ObjectNode resource(
      ApiGroupVersion in, String name, Entry parent, ResponseKind kind, List<String> verbs) {
    ObjectNode resource =
        Json.object()
            .put("name", name)
            .put("singularName", "")
            .put("namespaced", parent.namespaced())
            .put("kind", kind.kind());
    if (!kind.group().equals(in.group()) || !kind.version().equals(in.version())) {
      ImmutableMap.of("group", kind.group(), "version", kind.version())
          .forEach(
              (field, value) -> {
                if (!value.isEmpty()) {
                  resource.put(field, value);
                }
              });
    }
    verbs.forEach(resource.putArray("verbs")::add);
    return resource;
  }

  private static ObjectNode typed(String kind) {
    return Json.object().put("kind", kind).put("apiVersion", "v1");
  }

  private static DiscoveryReply found(ObjectNode document, DiscoveryFormat format, boolean warn) {
    Map<String, String> headers = new HashMap<>();
    headers.put("Content-Type", format.contentType());
    headers.put("ETag", '"' + Json.digest(document) + '"');
    headers.put("Vary", "Accept");
    headers.put("Cache-Control", "no-cache");
    if (warn) {
      headers.put("Warning", STALE_WARNING);
    }
    return new DiscoveryReply(200, headers, document.toString());
  }
}
