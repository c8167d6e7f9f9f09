package dev.lull.internal.runtime;

import static dev.lull.internal.runtime.Declarations.isSameType;

import dev.lull.RbacRule;
import dev.lull.discovery.ApiCatalog;
import dev.lull.discovery.ApiResource;
import dev.lull.internal.codec.Models;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import dev.lull.spi.Target;
import java.util.ArrayList;
import java.util.List;

/** The RBAC rules that follow from one controller's declarations, and the check against them. */
final class Permissions {
  private final Declarations<?> declared;
  private final List<RbacRule> rules = new ArrayList<>();

  Permissions(Declarations<?> declared) {
    this.declared = declared;
  }

  List<RbacRule> rules() {
    return rules;
  }

  void add(RbacRule rule) {
    rules.add(rule);
  }

  /** Adds what the declarations imply, once they are complete. */
  void derive() {
    DeclaredSource<?> primary = declared.primary();
    boolean readOnly = declared.isReadOnly();
    if (!readOnly) {
      add(
          RbacRule.of("", "events", "create")
              .inNamespace(primary.source().selection().namespace()));
    }
    if (declared.finalizer().isPresent()) {
      add(primary.rule("", "patch"));
    }
    if (declared.ownsAnything() && !readOnly) {
      // Clusters that enforce owner references ask for this of whoever sets blockOwnerDeletion.
      add(primary.rule("/finalizers", "update"));
    }
    declared.sources().forEach(source -> rules.addAll(source.rules(readOnly)));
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
    boolean allowed =
        rules.stream()
            .anyMatch(
                rule ->
                    (rule.verbs().contains(verb) || rule.verbs().contains("*"))
                        && List.of("*", kind.group()).contains(rule.group())
                        && List.of("*", plural + subresource).contains(rule.resource())
                        && List.of("", namespace).contains(rule.namespace()));
    if (!allowed) {
      throw new IllegalStateException(
          "%s has not declared that it may %s %s%s; in declare(), %s"
              .formatted(
                  declared.name(),
                  verb,
                  plural + subresource,
                  namespace.isEmpty() ? "" : " in " + namespace,
                  remedy(verb + subresource, kind, plural)));
    }
  }

  private String remedy(String action, Kind kind, String plural) {
    boolean reconciled = isSameType(kind, declared.primary().source().kind());
    String rule = "add needs(RbacRule.of(\"%s\", \"%s\", ".formatted(kind.group(), plural);
    String type = "(" + kind.name() + ".class)";
    return switch (action) {
      case "get" -> rule + "\"get\"))";
      case "list", "watch" -> rule + "\"list\", \"watch\"))";
      default -> {
        if (declared.isReadOnly()) {
          yield "remove readOnly()";
        }
        if (action.equals("patch/status")) {
          yield reconciled ? "remove withoutStatus()" : "add reads" + type + ".statusWritable()";
        }
        yield reconciled
            ? rule + "\"" + action + "\"))"
            : "add owns" + type + " or reads" + type + ".writable()";
      }
    };
  }
}
