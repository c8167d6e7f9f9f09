package dev.lull.internal.runtime;

import static dev.lull.internal.runtime.Declarations.isSameType;

import dev.lull.RbacRule;
import dev.lull.discovery.ApiCatalog;
import dev.lull.discovery.ApiResource;
import dev.lull.internal.codec.ClusterScopedKinds;
import dev.lull.internal.codec.Models;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import dev.lull.spi.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The RBAC rules that follow from one controller's declarations, and the check against them. */
final class Permissions {
  /**
   * A rule.
   *
   * @param followsNamespaces whether the manager's namespaces limit it
   */
  private record Grant(RbacRule rule, boolean followsNamespaces) {
    Stream<RbacRule> within(Namespaces namespaces) {
      return followsNamespaces && namespaces.limited()
          ? namespaces.names().stream().map(rule::inNamespace)
          : Stream.of(rule);
    }

    boolean allows(String verb, String group, String resource, String name) {
      return (rule.verbs().contains(verb) || rule.verbs().contains("*"))
          && List.of("*", group).contains(rule.group())
          && List.of("*", resource).contains(rule.resource())
          && (rule.names().isEmpty() || rule.names().contains(name));
    }

    boolean holdsIn(String namespace, Namespaces namespaces) {
      return followsNamespaces
          ? namespaces.contains(namespace)
          : List.of("", namespace).contains(rule.namespace());
    }
  }

  private static final RbacRule EVENTS = RbacRule.of("", "events", "create");

  private final Declarations<?> declared;
  private final List<Grant> grants = new ArrayList<>();

  Permissions(Declarations<?> declared) {
    this.declared = declared;
  }

  List<RbacRule> rules(Namespaces namespaces) {
    List<RbacRule> rules = new ArrayList<>();
    grants.forEach(grant -> grant.within(namespaces).forEach(rules::add));
    if (namespaces.limited() && !declared.isReadOnly() && declared.primary().isClusterScoped()) {
      rules.add(EVENTS.inNamespace("default")); // Events about cluster-scoped objects go there.
    }
    return rules;
  }

  void need(RbacRule rule, boolean clusterWide) {
    grants.add(new Grant(rule, !clusterWide && rule.namespace().isEmpty()));
  }

  /** Adds what the declarations imply, once they are complete. */
  void derive() {
    grants.replaceAll(
        grant -> isClusterScoped(grant.rule()) ? new Grant(grant.rule(), false) : grant);
    DeclaredSource<?> primary = declared.primary();
    boolean readOnly = declared.isReadOnly();
    if (!readOnly) {
      String namespace = primary.source().selection().namespace();
      grants.add(
          new Grant(
              EVENTS.inNamespace(namespace),
              namespace.isEmpty() && (primary.followsNamespaces() || primary.isClusterScoped())));
    }
    if (declared.finalizer().isPresent()) {
      add(primary, primary.rule("", "patch"));
    }
    if (declared.ownsAnything() && !readOnly) {
      // Clusters that enforce owner references ask for this of whoever sets blockOwnerDeletion.
      add(primary, primary.rule("/finalizers", "update"));
    }
    declared.sources().forEach(source -> source.rules(readOnly).forEach(rule -> add(source, rule)));
  }

  /**
   * Refuses, naming the missing declaration, a request that the derived RBAC rules would refuse.
   */
  void require(String verb, Target target, String subresource, ApiCatalog catalog) {
    Kind kind = target.kind();
    String plural =
        declared.sources().stream()
            .filter(each -> isSameType(each.source().kind(), kind))
            .map(DeclaredSource::plural)
            .findFirst()
            .or(() -> catalog.find(kind).map(ApiResource::plural))
            .orElseGet(() -> Models.pluralOf(kind, RawObject.class));
    String namespace = target.key().namespace();
    List<Grant> fitting =
        grants.stream()
            .filter(
                grant ->
                    grant.allows(verb, kind.group(), plural + subresource, target.key().name()))
            .toList();
    Namespaces covered = declared.coverage().namespaces();
    boolean allowed = fitting.stream().anyMatch(grant -> grant.holdsIn(namespace, covered));
    if (!allowed && fitting.stream().anyMatch(Grant::followsNamespaces)) {
      throw new IllegalStateException(
          "%s may %s %s%s only in the manager's namespaces, not %s; %s, or declare that with clusterWide() or needsClusterWide()"
              .formatted(
                  declared.name(),
                  verb,
                  plural,
                  subresource,
                  namespace.isEmpty() ? "in the whole cluster" : "in " + namespace,
                  namespace.isEmpty() ? "name a namespace" : "add it to namespaces()"));
    }
    if (!allowed) {
      throw new IllegalStateException(
          "%s has not declared that it may %s %s%s; in declare(), %s"
              .formatted(
                  declared.name(),
                  verb,
                  plural + subresource,
                  namespace.isEmpty() ? "" : " in " + namespace,
                  remedy(verb, subresource, kind, plural)));
    }
  }

  private void add(DeclaredSource<?> source, RbacRule rule) {
    grants.add(new Grant(rule, source.followsNamespaces()));
  }

  private boolean isClusterScoped(RbacRule rule) {
    String plural = rule.resource().replaceFirst("/.*", "");
    return ClusterScopedKinds.containsResource(rule.group(), plural)
        || declared.sources().stream()
            .filter(DeclaredSource::isClusterScoped)
            .anyMatch(
                source ->
                    source.source().kind().group().equals(rule.group())
                        && source.plural().equals(plural));
  }

  private String remedy(String verb, String subresource, Kind kind, String plural) {
    String action = verb + subresource;
    boolean reconciled = isSameType(kind, declared.primary().source().kind());
    String rule =
        "add needs(RbacRule.of(\"%s\", \"%s\", ".formatted(kind.group(), plural + subresource);
    String type = "(" + kind.name() + ".class)";
    return switch (action) {
      case "get" -> rule + "\"get\"))";
      case "list", "watch" -> rule + "\"list\", \"watch\"))";
      default -> {
        if (declared.isReadOnly() && !verb.equals("get")) {
          yield "remove readOnly()";
        }
        if (action.equals("patch/status")) {
          yield reconciled ? "remove withoutStatus()" : "add reads" + type + ".statusWritable()";
        }
        if (subresource.equals("/scale") && !verb.equals("update")) {
          yield "add reads" + type + ".scalable()";
        }
        if (subresource.equals("/eviction")) {
          yield "add reads" + type + ".evictable()";
        }
        yield reconciled || !subresource.isEmpty()
            ? rule + "\"" + verb + "\"))"
            : "add owns" + type + " or reads" + type + ".writable()";
      }
    };
  }
}
