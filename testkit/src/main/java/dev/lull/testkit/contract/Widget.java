package dev.lull.testkit.contract;

import static java.util.Objects.requireNonNull;

import dev.lull.model.ApiKind;
import dev.lull.model.Condition;
import dev.lull.model.Kind;
import dev.lull.model.Metadata;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The custom resource that the contract reconciles. */
@ApiKind(group = "contract.lull.dev", version = "v1")
record Widget(Metadata metadata, @Nullable Spec spec, @Nullable Status status) {
  static final Kind KIND = Kind.of("contract.lull.dev/v1", "Widget");

  record Spec(int size) {}

  record Status(
      @Nullable String note,
      @Nullable Integer count,
      @Nullable Boolean done,
      @Nullable Map<String, String> parts,
      @Nullable List<Condition> conditions) {
    static Status noting(String note) {
      return new Status(note, null, null, null, null);
    }

    static Status with(Condition condition) {
      return new Status(null, null, null, null, List.of(condition));
    }
  }

  static String definition(String kind) {
    return """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: %2$s.contract.lull.dev}
        spec:
          group: contract.lull.dev
          scope: Namespaced
          names: {kind: %1$s, plural: %2$s}
          versions:
          - name: v1
            served: true
            storage: true
            subresources:
              status: {}
              scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.count}
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  spec: {type: object, x-kubernetes-preserve-unknown-fields: true}
                  status:
                    type: object
                    properties:
                      note: {type: string}
                      foreign: {type: string}
                      count: {type: integer}
                      done: {type: boolean}
                      parts: {type: object, additionalProperties: {type: string}}
                      conditions:
                        type: array
                        items: {type: object, x-kubernetes-preserve-unknown-fields: true}
        """
        .formatted(kind, kind.toLowerCase(Locale.ROOT) + "s");
  }

  int size() {
    return requireNonNull(spec).size();
  }
}
