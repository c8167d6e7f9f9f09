package dev.lull.controllers.fleet.kinds;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Rewrites a Pod's spec so that server-side apply takes it. Unlike a create, that refuses a keyed
 * list with the same key twice.
 */
final class PodSpecs {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\$|\\$\\(([^)]*)\\)");

  private PodSpecs() {}

  static void normalize(ObjectNode spec) {
    containers(spec)
        .forEach(
            container -> {
              if (container.path("env") instanceof ArrayNode env) {
                dropShadowedVariables(env);
              }
              if (container.path("ports") instanceof ArrayNode ports) {
                merge(ports, PodSpecs::isSamePort, (kept, repeat) -> kept.setAll(repeat));
              }
            });
    dropRepeatedNames(spec.path("imagePullSecrets"));
    if (spec.path("hostAliases") instanceof ArrayNode aliases) {
      merge(
          aliases,
          (one, other) ->
              one.path("ip").equals(other.path("ip")) && one.path("hostnames").isArray(),
          (kept, repeat) ->
              repeat.path("hostnames").forEach(kept.withArrayProperty("hostnames")::add));
    }
    // The server copies each of the two to the other, so one that nobody owns could never be unset.
    if (spec.has("serviceAccountName")) {
      spec.set("serviceAccount", spec.get("serviceAccountName"));
    } else if (spec.has("serviceAccount")) {
      spec.set("serviceAccountName", spec.get("serviceAccount"));
    }
  }

  private static Stream<JsonNode> containers(JsonNode spec) {
    return Stream.of("initContainers", "containers").flatMap(list -> spec.path(list).valueStream());
  }

  /** Drops from a list of references those that name nothing, or nothing new. */
  static void dropRepeatedNames(JsonNode references) {
    Set<String> seen = Sets.newHashSet("");
    if (references instanceof ArrayNode list) {
      list.removeIf(item -> item.isObject() && !seen.add(name(item)));
    }
  }

  /**
   * The last of a name wins. An earlier one counts only where a variable in between refers to it.
   */
  private static void dropShadowedVariables(ArrayNode env) {
    Multiset<String> remaining = HashMultiset.create();
    env.forEach(variable -> remaining.add(name(variable)));
    if (remaining.size() == remaining.elementSet().size()) {
      return;
    }
    Map<String, Shadowed> shadowed = new HashMap<>();
    Set<JsonNode> dropped = Sets.newIdentityHashSet();
    for (JsonNode item : env) {
      if (!(item instanceof ObjectNode variable)) {
        continue;
      }
      if (variable.path("value").isString()) {
        variable.put("value", resolve(variable.path("value").asString(), shadowed, dropped));
      }
      String name = name(variable);
      int later = remaining.remove(name, 1) - 1;
      if (later > 0) {
        shadowed.put(name, new Shadowed(variable, name + "_SHADOWED_" + later));
        dropped.add(variable);
      } else {
        shadowed.remove(name);
      }
    }
    env.removeIf(dropped::contains);
  }

  /** A value that is known here is written in. Any other stays a variable, under another name. */
  private static String resolve(
      String text, Map<String, Shadowed> shadowed, Set<JsonNode> dropped) {
    return REFERENCE
        .matcher(text)
        .replaceAll(
            reference -> {
              Shadowed target = shadowed.get(reference.group(1));
              if (target == null) {
                return Matcher.quoteReplacement(reference.group());
              }
              String value = target.variable().path("value").asString("");
              if (!target.variable().has("valueFrom")
                  && !value.contains("$")
                  && value.length() < 256) {
                return Matcher.quoteReplacement(value);
              }
              dropped.remove(target.variable().put("name", target.alias()));
              return Matcher.quoteReplacement("$(" + target.alias() + ")");
            });
  }

  private record Shadowed(ObjectNode variable, String alias) {}

  private static boolean isSamePort(JsonNode one, JsonNode other) {
    return number(one).equals(number(other))
        && Stream.of("name", "hostPort", "hostIP")
            .allMatch(it -> !one.has(it) || !other.has(it) || one.get(it).equals(other.get(it)));
  }

  private static String number(JsonNode port) {
    return port.path("containerPort") + "/" + port.path("protocol").asString("TCP");
  }

  /**
   * Lets a TCP port have two names, since a Service may use either. An empty protocol is another
   * key to the apply, and the server then defaults it to TCP.
   */
  static void separateRepeatedPorts(ObjectNode spec) {
    containers(spec)
        .forEach(
            container -> {
              Set<String> seen = new HashSet<>();
              for (JsonNode item : container.path("ports")) {
                if (item instanceof ObjectNode port
                    && !seen.add(number(port))
                    && number(port).endsWith("/TCP")) {
                  port.put("protocol", "");
                }
              }
            });
  }

  private static void merge(
      ArrayNode list,
      BiPredicate<JsonNode, JsonNode> same,
      BiConsumer<ObjectNode, ObjectNode> into) {
    ListMultimap<String, ObjectNode> kept = ArrayListMultimap.create();
    list.removeIf(
        item -> {
          if (!(item instanceof ObjectNode next)) {
            return false;
          }
          List<ObjectNode> alike = kept.get(number(next) + next.path("ip"));
          Optional<ObjectNode> earlier =
              alike.stream().filter(it -> same.test(it, next)).findFirst();
          earlier.ifPresentOrElse(first -> into.accept(first, next), () -> alike.add(next));
          return earlier.isPresent();
        });
  }

  private static String name(JsonNode item) {
    return item.path("name").asString("");
  }
}
