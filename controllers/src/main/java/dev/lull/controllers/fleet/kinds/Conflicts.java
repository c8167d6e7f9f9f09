package dev.lull.controllers.fleet.kinds;

import com.google.common.collect.ImmutableList;
import dev.lull.model.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Finds what a live object has that cannot stand beside the wanted fields, such as a port of the
 * same name and another number. An apply removes only what its manager owns, so the member would
 * refuse the merge of the two for ever.
 */
final class Conflicts {
  private static final Set<String> HANDLERS =
      Set.of("exec", "httpGet", "tcpSocket", "grpc", "sleep");

  /** Fields of which an object may have only one. */
  private static final List<Set<String>> ALTERNATIVES =
      List.of(HANDLERS, Set.of("value", "valueFrom"));

  private final List<List<String>> found = new ArrayList<>();
  private final KindRules rules;

  private Conflicts(ObjectNode wanted) {
    rules = Kinds.rules(wanted);
  }

  /** The paths of those fields, in the steps of {@code fieldsV1}. */
  static List<List<String>> between(ObjectNode wanted, ObjectNode live) {
    Conflicts conflicts = new Conflicts(wanted);
    conflicts.visit(List.of(), "", Schema.of(wanted), wanted, live);
    // It has the values that kubectl was given, for anyone who may read metadata.
    if (Kinds.builtInName(wanted).equals("Secret")
        && live.at("/metadata/annotations").has(Cleaning.LAST_APPLIED)) {
      conflicts.found.add(List.of("f:metadata", "f:annotations", "f:" + Cleaning.LAST_APPLIED));
    }
    return conflicts.found;
  }

  private void visit(
      List<String> path, String field, Schema schema, JsonNode wanted, JsonNode live) {
    if (schema == Schema.OPAQUE || Schema.isOpaque(field) || schema.isAtomicMap(field)) {
      return;
    }
    if (wanted.isArray()) {
      visitList(path, field, schema, wanted, live);
      return;
    }
    for (String name : live.propertyNames()) {
      if (wanted.path(name).isContainer()) {
        visit(with(path, "f:" + name), name, schema, wanted.path(name), live.path(name));
      } else if (!wanted.has(name) && excludes(field, wanted, name)) {
        found.add(with(path, "f:" + name));
      }
    }
  }

  private void visitList(
      List<String> path, String field, Schema schema, JsonNode wanted, JsonNode live) {
    List<String> key = schema.mergeKey(field, wanted);
    if (key.isEmpty()) {
      return;
    }
    Map<List<String>, Integer> inWanted = Schema.byKey(wanted, key);
    for (JsonNode item : live) {
      Integer index = inWanted.get(Schema.identity(item, key));
      ObjectNode identity = Json.object();
      key.stream().sorted().forEach(part -> identity.set(part, item.path(part)));
      if (index != null) {
        visit(with(path, "k:" + identity), field, schema, wanted.path(index), item);
      } else if (field.equals("ports")
          && wanted.valueStream().anyMatch(port -> clashes(schema, port, item))) {
        found.add(with(path, "k:" + identity));
      }
    }
  }

  /** Ports have distinct names, and a Service with several has a name for each. */
  private static boolean clashes(Schema schema, JsonNode wanted, JsonNode live) {
    String one = wanted.path("name").asString("");
    String other = live.path("name").asString("");
    return (one.isEmpty() || other.isEmpty()) ? schema == Schema.SERVICE : one.equals(other);
  }

  /** Whether what is wanted in a field, or in an item of it, rules out a sibling of this name. */
  private boolean excludes(String field, JsonNode wanted, String name) {
    Collection<String> stated = wanted.propertyNames();
    return switch (field) {
      case "volumes" -> stated.size() > 1;
      case "valueFrom" -> !stated.isEmpty();
      case "strategy", "updateStrategy" ->
          name.equals("rollingUpdate") && WorkloadKinds.excludesRollingUpdate(wanted);
      case "spec" -> rules.specConflict.test(wanted, name);
      default -> ALTERNATIVES.stream().anyMatch(group -> areAlternatives(group, stated, name));
    };
  }

  static boolean areAlternatives(Set<String> group, Collection<String> stated, String name) {
    return group.contains(name) && !Collections.disjoint(group, stated);
  }

  private static List<String> with(List<String> path, String step) {
    return ImmutableList.<String>builder().addAll(path).add(step).build();
  }
}
