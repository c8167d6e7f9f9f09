# The marks that format 1 leaves on the member for hub.yaml. Never edit this file.
---
kind: "Namespace"
apiVersion: "v1"
metadata:
  name: "format-1"
  labels:
    fleet.lull.dev/hub: "format-1"
    fleet.lull.dev/placement: "2dea15dd0ee7efda2802489e9938ac84"
    kubernetes.io/metadata.name: "format-1"
  annotations:
    applied.lull.dev/lull: "15407ad5d62c3543a46e90fccc733189"
    fleet.lull.dev/content: "646346bae97a81b673119857b77a8f20"
    fleet.lull.dev/object: "Namespace format-1"
    fleet.lull.dev/origin: "adopted"
    fleet.lull.dev/owner: "ClusterResourcePlacement format-1"
---
apiVersion: "v1"
kind: "ConfigMap"
metadata:
  name: "adopted"
  namespace: "format-1"
  labels:
    fleet.lull.dev/hub: "format-1"
    fleet.lull.dev/placement: "2dea15dd0ee7efda2802489e9938ac84"
  annotations:
    applied.lull.dev/lull: "cd912928a7450889ed93e33b29f4c757"
    fleet.lull.dev/content: "b4949ef5f782918a54e642a3b79389d5"
    fleet.lull.dev/object: "ConfigMap format-1/adopted"
    fleet.lull.dev/origin: "adopted"
    fleet.lull.dev/owner: "ClusterResourcePlacement format-1"
data:
  value: "1"
---
apiVersion: "v1"
kind: "ConfigMap"
metadata:
  name: "created"
  namespace: "format-1"
  labels:
    fleet.lull.dev/hub: "format-1"
    fleet.lull.dev/placement: "2dea15dd0ee7efda2802489e9938ac84"
  annotations:
    applied.lull.dev/lull: "b980250b0adcef075f0580c4e79fa7a0"
    fleet.lull.dev/content: "6cda14be108660890319a0abfc5f75e3"
    fleet.lull.dev/left-fields: "/data/local"
    fleet.lull.dev/object: "ConfigMap format-1/created"
    fleet.lull.dev/origin: "created"
    fleet.lull.dev/owner: "ClusterResourcePlacement format-1"
data:
  local: "1"
  value: "east"
