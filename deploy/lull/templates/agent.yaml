{{- /* Roles, probes and Services depend on these, so the file may not say otherwise. */}}
{{- range list "controllers" "backend" "namespace" "http" "kubeconfig" "context" "leader-elect" "shard" "replica-name" "node" "identity-listen" "identity-namespaces" "mirrored-resources" }}
{{- if hasKey ($.Values.config | default dict) . }}
{{- fail (printf "config.%s is the chart's to set; see its values.yaml" .) }}
{{- end }}
{{- end }}
{{- if and .Values.shard (not (include "lull.leads" .)) }}
{{- fail "shard needs fleet or identity among the controllers" }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "lull.metadata" (list . "") | nindent 2 }}
data:
  config.yaml: | {{- toYaml (.Values.config | default dict) | nindent 4 }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "lull.metadata" (list . "") | nindent 2 }}
  {{- with .Values.serviceAccountAnnotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "lull.metadata" (list . "") | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      {{- include "lull.selector" . | nindent 6 }}
      app.kubernetes.io/component: agent
  template:
    {{- include "lull.pod" (list . "agent") | nindent 4 }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "lull.selector" . | nindent 14 }}
              app.kubernetes.io/component: agent
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "lull.metadata" (list . "") | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "lull.selector" . | nindent 6 }}
      app.kubernetes.io/component: agent
