{{- $server := include "lull.tokenServer" . }}
{{- if and .Values.identity.daemonSet.enabled (not $server) }}
{{- fail "identity.daemonSet.enabled needs identity among the controllers" }}
{{- end }}
{{- if $server }}
{{- if not .Values.identity.namespaces }}
{{- fail "identity.namespaces must name the namespaces in which tokens may be issued" }}
{{- end }}
apiVersion: v1
kind: Service
metadata: {{- include "lull.metadata" (list . "-identity") | nindent 2 }}
spec:
  selector:
    {{- include "lull.selector" . | nindent 4 }}
    app.kubernetes.io/component: {{ $server }}
  ports: [{name: tokens, port: 80, targetPort: tokens}]
  # An instance on a node knows only that node's Pods.
  internalTrafficPolicy: {{ eq $server "node" | ternary "Local" "Cluster" }}
{{- end }}
{{- if eq $server "node" }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "lull.metadata" (list . "-node") | nindent 2 }}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {{- include "lull.metadata" (list . "-node") | nindent 2 }}
spec:
  # A node's Pods have nobody else to ask, so the new instance is ready before the old one goes.
  updateStrategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 10%}
  selector:
    matchLabels:
      {{- include "lull.selector" . | nindent 6 }}
      app.kubernetes.io/component: node
  template: {{- include "lull.pod" (list . "node") | nindent 4 }}
{{- end }}
