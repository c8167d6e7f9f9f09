# What a user had on the hub when a bad image had stopped at east. Never edit this file.
---
kind: Namespace
apiVersion: v1
metadata:
  name: format-1-held
  labels:
    kubernetes.io/metadata.name: format-1-held
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: config
  namespace: format-1-held
data:
  value: hub
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: format-1-held
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - name: web
        image: bad
        resources:
          limits:
            cpu: "1"
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        imagePullPolicy: Always
      restartPolicy: Always
      terminationGracePeriodSeconds: 30
      dnsPolicy: ClusterFirst
      securityContext: {}
      schedulerName: default-scheduler
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 25%
      maxSurge: 25%
  revisionHistoryLimit: 10
  progressDeadlineSeconds: 600
---
apiVersion: fleet.lull.dev/v1
kind: ResourceOverride
metadata:
  name: region
  namespace: format-1-held
spec:
  policy:
    overrideRules:
    - clusterSelector:
        clusterSelectorTerms: []
      jsonPatchOverrides:
      - op: add
        path: /data/value
        value: "${MEMBER-CLUSTER-LABEL-KEY-region}"
      overrideType: JSONPatch
  resourceSelectors:
  - group: ""
    kind: ConfigMap
    name: config
    version: v1
---
apiVersion: fleet.lull.dev/v1
kind: ClusterResourcePlacement
metadata:
  finalizers:
  - fleet.lull.dev/placement
  name: format-1-held
spec:
  policy:
    numberOfClusters: 2
    placementType: PickN
  resourceSelectors:
  - group: ""
    kind: Namespace
    name: format-1-held
    selectionScope: NamespaceWithResourceSelectors
    version: v1
  - group: ""
    kind: ConfigMap
    selectionScope: NamespaceWithResources
    version: v1
  - group: apps
    kind: Deployment
    selectionScope: NamespaceWithResources
    version: v1
  revisionHistoryLimit: 10
  strategy:
    applyStrategy:
      allowCoOwnership: false
      comparisonOption: PartialComparison
      type: ClientSideApply
      whenToApply: Always
      whenToTakeOver: IfNoDiff
    deleteStrategy:
      cascade: false
      propagationPolicy: Delete
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
      unavailablePeriodSeconds: 60
    type: RollingUpdate
  suspend: false
