# Releases of the placement "shop" reach the members in the region us first, and then wait for approval.
apiVersion: fleet.lull.dev/v1
kind: ClusterStagedUpdateStrategy
metadata:
  name: canary-first
spec:
  stages:
    - name: canary
      labelSelector:
        matchLabels: {region: us}
      afterStageTasks:
        - type: Approval
    - name: production
      labelSelector: {}
      maxConcurrency: 25%
---
apiVersion: fleet.lull.dev/v1
kind: ClusterResourcePlacement
metadata:
  name: shop
spec:
  strategy:
    stagedUpdateStrategyName: canary-first
    # So that the demo is quick. Give real workloads minutes.
    progressDeadlineSeconds: 5
