{{- /* An upgrade with --reuse-values has no networkPolicy at all. */}}
{{- $policy := .Values.networkPolicy | default dict }}
{{- if $policy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "lull.metadata" (list . "") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "lull.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{protocol: TCP, port: 8080}]
      {{- with $policy.metricsFrom }}
      from: {{- toYaml . | nindent 8 }}
      {{- end }}
    {{- if include "lull.tokenServer" . }}
    - ports: [{protocol: TCP, port: 8181}]
      from:
        - namespaceSelector:
            matchExpressions:
              - {key: kubernetes.io/metadata.name, operator: In, values: {{ toJson .Values.identity.namespaces }}}
    {{- end }}
    {{- with $policy.ingress }}{{ toYaml . | nindent 4 }}{{ end }}
{{- with $policy.egress }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "lull.metadata" (list $ "-egress") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "lull.selector" $ | nindent 6 }}
      app.kubernetes.io/component: agent
  policyTypes: [Egress]
  egress: {{- toYaml . | nindent 4 }}
{{- end }}
{{- end }}
