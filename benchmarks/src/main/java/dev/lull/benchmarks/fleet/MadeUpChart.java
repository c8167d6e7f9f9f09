package dev.lull.benchmarks.fleet;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Made-up manifests, as a monitoring chart renders them. No workload, since nothing runs Pods. */
final class MadeUpChart {
  private static final int PANELS = 100;

  private static final List<String> COMPONENT =
      List.of(
          """
          apiVersion: v1
          kind: ConfigMap
          metadata: {name: %1$s, labels: {app: %1$s}}
          data: {dashboard.json: '%2$s'}
          """,
          """
          apiVersion: v1
          kind: ServiceAccount
          metadata: {name: %1$s, labels: {app: %1$s}}
          """,
          """
          apiVersion: rbac.authorization.k8s.io/v1
          kind: Role
          metadata: {name: %1$s, labels: {app: %1$s}}
          rules:
          - {apiGroups: [""], resources: [pods, services, endpoints], verbs: [get, list, watch]}
          - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update]}
          """,
          """
          apiVersion: rbac.authorization.k8s.io/v1
          kind: RoleBinding
          metadata: {name: %1$s, labels: {app: %1$s}}
          roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: %1$s}
          subjects: [{kind: ServiceAccount, name: %1$s}]
          """,
          """
          apiVersion: v1
          kind: Secret
          metadata: {name: %1$s, labels: {app: %1$s}}
          stringData: {password: %1$s}
          """,
          """
          apiVersion: v1
          kind: Service
          metadata: {name: %1$s, labels: {app: %1$s}}
          spec:
            selector: {app: %1$s}
            ports: [{name: http, port: 80, targetPort: 8080}, {name: metrics, port: 9090}]
          """);

  private MadeUpChart() {}

  /** This many objects as one YAML stream, of 2.5 KB for each on average. */
  static String of(int objects) {
    Random random = new Random(1);
    return IntStream.range(0, objects)
        .mapToObj(
            index ->
                COMPONENT
                    .get(index % COMPONENT.size())
                    .formatted("part-" + index / COMPONENT.size(), dashboard(random)))
        .collect(Collectors.joining("---\n"));
  }

  private static String dashboard(Random random) {
    return random
        .ints(PANELS, 0, Integer.MAX_VALUE)
        .mapToObj(
            id ->
                """
                {"id": %1$d, "type": "timeseries", "title": "Requests %1$x", "targets": [{"expr": \
                "sum(rate(requests_%1$x_total[5m])) by (code)"}]}"""
                    .formatted(id))
        .collect(Collectors.joining(", ", "[", "]"));
  }
}
