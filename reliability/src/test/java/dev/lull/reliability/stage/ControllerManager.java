package dev.lull.reliability.stage;

import dev.lull.testkit.Programs;
import dev.lull.testkit.TestCluster;
import java.util.List;

/** One cluster's kube-controller-manager, with the controllers that act on what a trial places. */
final class ControllerManager {
  /** Leaves its many requests out of the audit log, which is kept in memory. */
  static final String AUDIT_POLICY =
      """
      apiVersion: audit.k8s.io/v1
      kind: Policy
      rules:
      - level: None
        users: ["system:apiserver", "system:serviceaccount:kube-system:controllers"]
      - level: Metadata
      """;

  private final List<String> command;
  private final String cluster;
  private Program program;

  /** Starts it, and does not wait. */
  ControllerManager(TestCluster cluster) {
    this.cluster = cluster.name();
    cluster
        .admin()
        .apply(
            """
            apiVersion: rbac.authorization.k8s.io/v1
            kind: ClusterRoleBinding
            metadata: {name: controllers}
            roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
            subjects: [{kind: ServiceAccount, namespace: kube-system, name: controllers}]
            """);
    command =
        List.of(
            Programs.find().controllerManager().toString(),
            "--kubeconfig=" + cluster.kubeconfig("kube-system", "controllers").file(),
            "--secure-port=0",
            "--leader-elect=false",
            "--kube-api-qps=500",
            "--kube-api-burst=1000",
            "--controllers=namespace,garbagecollector,serviceaccount,root-ca-cert-publisher,"
                + "deployment,replicaset,endpoint,endpointslice");
    start();
  }

  void start() {
    program = new Program(command, Stage.ownFile("controllers-" + cluster + ".log"));
  }

  void stop() {
    program.close();
  }
}
