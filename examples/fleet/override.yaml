# Members labelled region=eu run a third replica.
apiVersion: fleet.lull.dev/v1
kind: ResourceOverride
metadata:
  name: more-in-europe
  namespace: shop
spec:
  resourceSelectors:
  - {group: apps, version: v1, kind: Deployment, name: web}
  policy:
    overrideRules:
    - clusterSelector:
        clusterSelectorTerms:
        - labelSelector:
            matchLabels: {region: eu}
      jsonPatchOverrides:
      - {op: replace, path: /spec/replicas, value: 3}
