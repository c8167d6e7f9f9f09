{{- define "lull.selector" -}}
app.kubernetes.io/name: lull
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "lull.labels" -}}
{{ include "lull.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
{{- end }}

{{/* Takes the chart's context and a suffix for the name. */}}
{{- define "lull.metadata" -}}
{{- $ := first . -}}
name: {{ print $.Release.Name (last .) | quote }}
namespace: {{ $.Release.Namespace | quote }}
labels: {{- include "lull.labels" $ | nindent 2 }}
{{- end }}

{{/* Not empty if the agent writes, and so needs a leader. */}}
{{- define "lull.leads" -}}
{{ if without .Values.controllers "discovery" }}true{{ end }}
{{- end }}

{{/* The component that answers token requests: agent, node, or none. */}}
{{- define "lull.tokenServer" -}}
{{ if has "identity" .Values.controllers }}{{ ternary "node" "agent" .Values.identity.daemonSet.enabled }}{{ end }}
{{- end }}
