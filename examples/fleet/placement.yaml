# Puts the namespace, with everything in it, on every member.
apiVersion: fleet.lull.dev/v1
kind: ClusterResourcePlacement
metadata:
  name: shop
spec:
  resourceSelectors:
  - {group: "", version: v1, kind: Namespace, name: shop}
  policy:
    placementType: PickAll
