{{- /* A test holds these rights equal to what the agent's `rbac` command derives. */}}

{{- define "lull.rules.fleet" }}
# A placement may select any kind.
- {apiGroups: ["*"], resources: ["*"], verbs: [get, list, watch]}
- {apiGroups: [""], resources: [namespaces], verbs: [get, list, watch]}
- {apiGroups: [""], resources: [events], verbs: [create]}
- {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [list, watch]}
- {apiGroups: [apiregistration.k8s.io], resources: [apiservices], verbs: [list, watch]}
- apiGroups: [fleet.lull.dev]
  resources:
    - memberclusters
    - clusterresourceoverrides
    - resourceoverrides
    - clusterstagedupdatestrategies
    - stagedupdatestrategies
    - clusterstagedupdateruns
    - stagedupdateruns
    - clusterresourceplacementevictions
    - clusterresourceplacementdisruptionbudgets
  verbs: [get, list, watch]
- apiGroups: [fleet.lull.dev]
  resources: [clusterapprovalrequests, approvalrequests, clusterresourceplacementstatuses]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [fleet.lull.dev]
  resources: [clusterresourceplacements, resourceplacements]
  verbs: [get, list, watch, patch]
- apiGroups: [fleet.lull.dev]
  resources:
    - memberclusters/status
    - clusterresourceplacements/status
    - resourceplacements/status
    - clusterresourceoverrides/status
    - resourceoverrides/status
    - clusterstagedupdateruns/status
    - stagedupdateruns/status
    - clusterapprovalrequests/status
    - approvalrequests/status
    - clusterresourceplacementevictions/status
  verbs: [patch]
# For placements that mirror status to the original resource.
- {apiGroups: [apps], resources: [deployments/status, statefulsets/status, daemonsets/status], verbs: [patch]}
- {apiGroups: [batch], resources: [jobs/status, cronjobs/status], verbs: [patch]}
{{- range .Values.mirroredResources }}
{{- $parts := splitList "." . }}
- {apiGroups: [{{ rest $parts | join "." | quote }}], resources: [{{ print (first $parts) "/status" | quote }}], verbs: [patch]}
{{- end }}
{{- end }}

{{- define "lull.rules.discovery" }}
- {apiGroups: [""], resources: [services], verbs: [get, list, watch]}
- {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [list, watch]}
- {apiGroups: [apiregistration.k8s.io], resources: [apiservices], verbs: [get, list, watch]}
{{- end }}

{{- define "lull.rules.node" }}
- {apiGroups: [""], resources: [pods, serviceaccounts], verbs: [get, list, watch]}
- apiGroups: [identity.lull.dev]
  resources: [identities, identitybindings, identityexceptions]
  verbs: [get, list, watch]
{{- end }}

{{- define "lull.rules.identity" }}
{{- include "lull.rules.node" . }}
- {apiGroups: [""], resources: [events], verbs: [create]}
- {apiGroups: [identity.lull.dev], resources: [identities/status, identitybindings/status], verbs: [patch]}
- {apiGroups: [identity.lull.dev], resources: [assignedidentities], verbs: [get, list, watch, create, patch, delete]}
{{- end }}

{{- define "lull.rules.state" }}
- {apiGroups: [""], resources: [secrets], verbs: [get, list, watch, create, patch, delete]}
- {apiGroups: [""], resources: [configmaps], resourceNames: [lull-proxies], verbs: [list, watch]}
# The heartbeats of members that pull.
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, list, watch, create, patch, delete]}
{{- end }}

{{- define "lull.rules.lease" }}
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update]}
{{- end }}

{{- define "lull.rules.shard" }}
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [list, watch, delete]}
# Replicas ask each other through a Secret, for `lull explain`.
- {apiGroups: [""], resources: [secrets], verbs: [get, list, watch, create, patch, delete]}
- {apiGroups: [""], resources: [events], verbs: [create]}
{{- end }}

{{- define "lull.rules.tokens" }}
- {apiGroups: [""], resources: [serviceaccounts/token], verbs: [create]}
{{- end }}

{{- /* Each grant is a set of the rules above, where it holds, and the suffix of its holder's name. */}}
{{- $grants := list }}
{{- range .Values.controllers }}
{{- $grants = append $grants (dict "rules" . "holder" "") }}
{{- end }}
{{- if has "fleet" .Values.controllers }}
{{- $grants = append $grants (dict "rules" "state" "holder" "" "namespace" .Release.Namespace) }}
{{- end }}
{{- if include "lull.leads" . }}
{{- $grants = append $grants (dict "rules" "lease" "holder" "" "namespace" .Release.Namespace) }}
{{- end }}
{{- if .Values.shard }}
{{- $grants = append $grants (dict "rules" "shard" "holder" "" "namespace" .Release.Namespace) }}
{{- end }}
{{- with include "lull.tokenServer" . }}
{{- $holder := eq . "node" | ternary "-node" "" }}
{{- if $holder }}
{{- $grants = append $grants (dict "rules" "node" "holder" $holder) }}
{{- end }}
{{- range $.Values.identity.namespaces }}
{{- $grants = append $grants (dict "rules" "tokens" "holder" $holder "namespace" .) }}
{{- end }}
{{- end }}

{{- range $grants }}
{{- $kind := empty .namespace | ternary "ClusterRole" "Role" }}
{{- $name := printf "%s-%s" $.Release.Name .rules | quote }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: {{ $name }}
  {{- with .namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- include "lull.labels" $ | nindent 4 }}
rules: {{- include (print "lull.rules." .rules) $ }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  name: {{ $name }}
  {{- with .namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- include "lull.labels" $ | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ $name }}}
subjects:
  - kind: ServiceAccount
    namespace: {{ quote $.Release.Namespace }}
    name: {{ print $.Release.Name .holder | quote }}
{{- end }}
