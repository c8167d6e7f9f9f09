# The spec of a pulling member's Deployment. Its Pod meets the restricted Pod Security Standard.
# MemberAgent adds the image and the namespace.
replicas: 1
strategy:
  rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
selector:
  matchLabels: {app.kubernetes.io/name: lull, app.kubernetes.io/component: member}
template:
  metadata:
    labels: {app.kubernetes.io/name: lull, app.kubernetes.io/component: member}
  spec:
    serviceAccountName: lull-member
    enableServiceLinks: false
    nodeSelector: {kubernetes.io/os: linux}
    securityContext:
      runAsNonRoot: true
      runAsUser: 65532
      runAsGroup: 65532
      seccompProfile: {type: RuntimeDefault}
    containers:
    - name: lull
      args: [run, --controllers=member, "--http=0.0.0.0:8080"]
      ports:
      - {name: http, containerPort: 8080, protocol: TCP}
      startupProbe:
        httpGet: {path: /healthz, port: http}
        periodSeconds: 2
        failureThreshold: 90
      livenessProbe:
        httpGet: {path: /healthz, port: http}
        timeoutSeconds: 5
      readinessProbe:
        httpGet: {path: /readyz, port: http}
        periodSeconds: 5
        timeoutSeconds: 5
      resources:
        requests: {cpu: 50m, memory: 256Mi}
        limits: {memory: 1Gi}
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: {drop: [ALL]}
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
      - {name: tmp, mountPath: /tmp}
    volumes:
    - name: tmp
      # In memory, since the hub's token passes through it.
      emptyDir: {medium: Memory, sizeLimit: 64Mi}
