# For the bundle "shop": members labelled region=eu run a third replica. The hub needs no namespace shop.
apiVersion: fleet.lull.dev/v1
kind: ClusterResourceOverride
metadata:
  name: more-in-europe
spec:
  placement: {name: shop}
  clusterResourceSelectors:
  - {group: apps, version: v1, kind: Deployment, namespace: shop, name: web}
  policy:
    overrideRules:
    - clusterSelector:
        clusterSelectorTerms:
        - labelSelector:
            matchLabels: {region: eu}
      jsonPatchOverrides:
      - {op: replace, path: /spec/replicas, value: 3}
