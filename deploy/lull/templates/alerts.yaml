{{- if .Values.alerts.enabled }}
{{- /* Other controllers export some of the same names. The ServiceMonitor's job is the Service's name. */}}
{{- $ours := printf "job=%q, namespace=%q" .Release.Name .Release.Namespace }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "lull.metadata" (list . "") | nindent 2 }}
    {{- with .Values.alerts.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  groups:
    - name: lull
      rules:
        {{- if include "lull.leads" . }}
        - alert: LullHasNoLeader
          expr: absent(leader_election_master_status{ {{- $ours -}} } == 1)
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: No replica of Lull leads, so nothing is being reconciled.
        {{- end }}
        - alert: LullCacheStale
          expr: max by (namespace, cluster) (lull_informer_staleness_seconds{ {{- $ours -}} }) > 300
          labels: {severity: warning}
          annotations:
            summary: {{ `Lull has been out of step with {{ or $labels.cluster "the hub" }} for five minutes.` }}
        - alert: LullRequestsRefused
          expr: sum by (namespace, host) (rate(rest_client_requests_total{ {{- $ours -}} , code=~"401|403"}[10m])) > 0
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: {{ `The API server {{ $labels.host }} keeps refusing Lull's credentials or rights.` }}
        - alert: LullReconcilesFailing
          expr: sum by (namespace, controller) (rate(controller_runtime_reconcile_errors_total{ {{- $ours -}} }[20m])) > 0
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: {{ `Reconciles of {{ $labels.controller }} keep failing.` }}
        - alert: LullHotLoop
          expr: sum by (namespace, controller) (increase(lull_hot_loops_total{ {{- $ours -}} }[15m])) > 0
          labels: {severity: warning}
          annotations:
            summary: {{ `The controller {{ $labels.controller }} writes one object again and again.` }}
    {{- if has "fleet" .Values.controllers }}
    {{- $rules := .Files.Get "files/fleet-alerts.yaml" | replace `job="lull"` $ours | fromYaml }}
    {{- toYaml $rules.groups | nindent 4 }}
    {{- end }}
{{- end }}
