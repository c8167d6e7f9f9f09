apiVersion: v1
kind: Service
metadata: {{- include "lull.metadata" (list . "") | nindent 2 }}
spec:
  clusterIP: None
  # A replica that is not ready has the most to tell.
  publishNotReadyAddresses: true
  selector: {{- include "lull.selector" . | nindent 4 }}
  ports: [{name: http, port: 8080, targetPort: http}]
{{- if .Values.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "lull.metadata" (list . "") | nindent 2 }}
    {{- with .Values.serviceMonitor.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  selector:
    matchLabels: {{- include "lull.selector" . | nindent 6 }}
  endpoints: [{port: http, path: /metrics}]
{{- end }}
