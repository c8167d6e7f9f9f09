{{- /*
Helm never upgrades what is in a chart's crds/ folder, so these are templates. The annotation
keeps them, and with them every placement, when the release or crds.install goes.
*/}}
{{- if .Values.crds.install }}
{{- range .Files.Get "files/crds.yaml" | splitList "\n---\n" }}
{{- $crd := fromYaml . }}
{{- $_ := merge $crd.metadata (dict "annotations" (dict "helm.sh/resource-policy" "keep")) }}
---
{{ toYaml $crd }}
{{- end }}
{{- end }}
