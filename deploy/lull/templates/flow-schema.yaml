{{- /*
Outside kube-system, the API server's own FlowSchemas put all of a ServiceAccount's requests in one
flow, where a renewal of the Lease waits behind the agent's other work.
An upgrade with --reuse-values has no flowSchema at all.
*/}}
{{- if and (.Values.flowSchema | default dict).enabled (include "lull.leads" .) }}
{{- /* The newest that the server has. Kubernetes 1.29 brought v1, and 1.26 v1beta3. */}}
{{- $api := "flowcontrol.apiserver.k8s.io/v1" }}
{{- range list "v1beta2" "v1beta3" "v1" }}
{{- $candidate := print "flowcontrol.apiserver.k8s.io/" . }}
{{- if $.Capabilities.APIVersions.Has $candidate }}{{ $api = $candidate }}{{ end }}
{{- end }}
apiVersion: {{ $api }}
kind: FlowSchema
metadata:
  name: {{ print .Release.Name "-leader-election" | quote }}
  labels: {{- include "lull.labels" . | nindent 4 }}
spec:
  priorityLevelConfiguration: {name: leader-election}
  # Before service-accounts, which has 9000.
  matchingPrecedence: 1000
  distinguisherMethod: {type: ByUser}
  rules:
    - subjects:
        - kind: ServiceAccount
          serviceAccount: {namespace: {{ quote .Release.Namespace }}, name: {{ quote .Release.Name }}}
      resourceRules:
        - apiGroups: [coordination.k8s.io]
          resources: [leases]
          namespaces: [{{ quote .Release.Namespace }}]
          # Only what a renewal takes, since the control plane shares this level. Shards list each other's.
          verbs: [get, create, update{{ if .Values.shard }}, list{{ end }}]
{{- end }}
