image:
  repository: lull-agent
  # A tag, or tag@sha256:... to pin it. Empty means the chart's version.
  tag: ""
  pullPolicy: IfNotPresent
  # Names of Secrets.
  pullSecrets: []

# One leads, and the others stand by with warm caches.
replicas: 2
# Divides the placements and members among the replicas, so that all of them work.
shard: false
# Any of fleet, discovery and identity. The roles follow this choice.
controllers: [fleet]
# The Kubernetes client: fabric8 or official.
backend: fabric8
# Further settings, as in the agent's configuration file, such as `log-format: json`.
config: {}
# Resources whose status a placement may mirror into hub objects, beside the built-in workloads,
# such as services or widgets.example.com. The agent gets the right to patch their status.
mirroredResources: []

crds:
  # Whether this release installs and upgrades the CRDs. It never deletes them.
  install: true

podPolicy:
  # Refuses Pods, and the Jobs of CronJobs, in hub namespaces labelled fleet.lull.dev/template=true,
  # so that workloads which are there to be placed do not also run on the hub. Needs Kubernetes 1.30.
  enabled: false

networkPolicy:
  # Lets in only the agent's own ports, and token requests only from identity.namespaces.
  # Policies add up, so turn this off, or set metricsFrom, if your own already close port 8080.
  enabled: true
  # The peers that may reach /metrics and the probes on port 8080. Empty means anyone.
  # A kubelet always reaches the Pods of its node.
  metricsFrom: []
  # Further ingress rules, such as for the ports of a service mesh.
  ingress: []
  # Egress rules for the Deployment. Empty means no limit. Any others must allow DNS, the hub's
  # API server, each member or its proxy, and for discovery the extension servers.
  egress: []

flowSchema:
  # Sends the agent's Lease renewals to the API server's priority level leader-election, so that
  # they do not wait behind its other requests.
  enabled: true

# Used when identity is among the controllers.
identity:
  # The namespaces in which tokens may be issued. They must exist.
  namespaces: []
  # Serves tokens from each node, in place of the Deployment's replicas.
  daemonSet:
    enabled: false
    resources:
      requests: {cpu: 20m, memory: 192Mi}
      limits: {memory: 384Mi}
    nodeSelector: {kubernetes.io/os: linux}
    tolerations: [{operator: Exists}]

# These two need the Prometheus Operator. Their labels are for its selectors.
serviceMonitor:
  enabled: false
  labels: {}
alerts:
  enabled: false
  labels: {}

# The Deployment's Pods. The heap may grow to 60% of the memory limit.
resources:
  requests: {cpu: 100m, memory: 384Mi}
  limits: {memory: 1Gi}
nodeSelector: {kubernetes.io/os: linux}
tolerations: []
affinity: {}
# For a credential plugin, or the discovery controller's client certificate.
serviceAccountAnnotations: {}
volumes: []
volumeMounts: []

# All Pods, the DaemonSet's too. The variable LULL_JAVA_OPTS adds or replaces JVM options.
env: []
podAnnotations: {}
podLabels: {}
priorityClassName: ""
# Set runAsUser and runAsGroup to null where the platform assigns them.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  seccompProfile: {type: RuntimeDefault}
