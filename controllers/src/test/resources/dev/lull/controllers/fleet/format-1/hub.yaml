# What a user had on the hub when state.yaml and member.yaml were written. Never edit this file.
{apiVersion: v1, kind: Namespace, metadata: {name: format-1}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: adopted}, data: {value: "1"}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: created}, data: {value: "1", local: "1"}}
---
apiVersion: fleet.lull.dev/v1
kind: ResourceOverride
metadata: {name: format-1}
spec:
  resourceSelectors: [{version: v1, kind: ConfigMap, name: created}]
  policy:
    overrideRules:
    - clusterSelector: {clusterSelectorTerms: [{labelSelector: {}}]}
      jsonPatchOverrides: [{op: replace, path: /data/value, value: "${MEMBER-CLUSTER-NAME}"}]
---
apiVersion: fleet.lull.dev/v1
kind: ClusterResourcePlacement
metadata: {name: format-1}
spec:
  resourceSelectors:
  - {version: v1, kind: Namespace, name: format-1, selectionScope: NamespaceWithResourceSelectors}
  - {version: v1, kind: ConfigMap}
  policy: {placementType: PickFixed, clusterNames: [east]}
  strategy:
    applyStrategy: {ignoreFields: [{kind: ConfigMap, paths: [/data/local]}]}
