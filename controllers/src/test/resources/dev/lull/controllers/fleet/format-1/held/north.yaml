# What format 1 left on the member that was held back. Never edit this file.
---
kind: Namespace
apiVersion: v1
metadata:
  name: format-1-held
  labels:
    fleet.lull.dev/hub: format-1
    fleet.lull.dev/placement: d41a12593a5ac8c97414e8d129133a89
    kubernetes.io/metadata.name: format-1-held
  annotations:
    applied.lull.dev/lull: c3255a4524432d58a146890839f45d92
    fleet.lull.dev/content: 0652421b5a1fd958a582a4a8adb59e9a
    fleet.lull.dev/object: Namespace format-1-held
    fleet.lull.dev/origin: created
    fleet.lull.dev/owner: ClusterResourcePlacement format-1-held
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: config
  namespace: format-1-held
  labels:
    fleet.lull.dev/hub: format-1
    fleet.lull.dev/placement: d41a12593a5ac8c97414e8d129133a89
  annotations:
    applied.lull.dev/lull: d38ac2a8caf8b6d4cc6c775bc4def796
    fleet.lull.dev/content: 7fbe5ee8ec7e83474a41287a9f80a8f0
    fleet.lull.dev/object: ConfigMap format-1-held/config
    fleet.lull.dev/origin: created
    fleet.lull.dev/owner: ClusterResourcePlacement format-1-held
data:
  value: northern
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: dropped
  namespace: format-1-held
  labels:
    fleet.lull.dev/hub: format-1
    fleet.lull.dev/placement: d41a12593a5ac8c97414e8d129133a89
  annotations:
    applied.lull.dev/lull: 60e76b1630fefc48ce48949b995687ca
    fleet.lull.dev/content: fc04fb76ed193f729f2e79a8b7de5fb3
    fleet.lull.dev/object: ConfigMap format-1-held/dropped
    fleet.lull.dev/origin: created
    fleet.lull.dev/owner: ClusterResourcePlacement format-1-held
data:
  value: "1"
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: format-1-held
  labels:
    fleet.lull.dev/hub: format-1
    fleet.lull.dev/placement: d41a12593a5ac8c97414e8d129133a89
  annotations:
    applied.lull.dev/lull: 1442270c7b0ffb946a7efbb4ce7d5aed
    fleet.lull.dev/content: 71b16c3a3908406a1c137002c4b58226
    fleet.lull.dev/object: apps/Deployment format-1-held/web
    fleet.lull.dev/origin: created
    fleet.lull.dev/owner: ClusterResourcePlacement format-1-held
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
        image: good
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
