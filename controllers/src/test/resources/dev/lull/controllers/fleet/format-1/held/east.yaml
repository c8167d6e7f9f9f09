# What format 1 left on the first wave: the bad revision. Never edit this file.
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
    applied.lull.dev/lull: 250a51a8cf8a330a8b9e0125e08e6bbf
    fleet.lull.dev/content: ff47f394e8c9150b5efe58b0ebd9408f
    fleet.lull.dev/object: ConfigMap format-1-held/config
    fleet.lull.dev/origin: created
    fleet.lull.dev/owner: ClusterResourcePlacement format-1-held
data:
  value: eastern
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
    applied.lull.dev/lull: 31a7f8ecd17bc7be70613a34dbd3c0a0
    fleet.lull.dev/content: 9e4b8c796d7b6eace114088e1ad27653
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
