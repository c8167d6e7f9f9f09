{{/* What the Deployment's and the DaemonSet's Pods share. Takes the chart's context and the component. */}}
{{- define "lull.pod" -}}
{{- $ := first . }}
{{- $component := last . }}
{{- $node := eq $component "node" }}
{{- $own := ternary $.Values.identity.daemonSet $.Values $node }}
{{- $servesTokens := eq $component (include "lull.tokenServer" $) -}}
metadata:
  labels:
    {{- include "lull.labels" $ | nindent 4 }}
    app.kubernetes.io/component: {{ $component }}
    {{- with $.Values.podLabels }}{{ toYaml . | nindent 4 }}{{ end }}
  annotations:
    # The agent reads its settings once, so a change must replace the Pod.
    checksum/config: {{ toYaml $.Values.config | sha256sum | quote }}
    {{- with $.Values.podAnnotations }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  serviceAccountName: {{ print $.Release.Name (ternary "-node" "" $node) | quote }}
  enableServiceLinks: false
  securityContext: {{- toYaml $.Values.podSecurityContext | nindent 4 }}
  {{- with $.Values.priorityClassName }}
  priorityClassName: {{ quote . }}
  {{- end }}
  {{- range $field := list "nodeSelector" "tolerations" "affinity" }}
  {{- with get $own $field }}
  {{ $field }}: {{- toYaml . | nindent 4 }}
  {{- end }}
  {{- end }}
  {{- with $.Values.image.pullSecrets }}
  imagePullSecrets:
    {{- range . }}
    - name: {{ quote . }}
    {{- end }}
  {{- end }}
  containers:
    - name: lull
      image: {{ printf "%s:%s" $.Values.image.repository ($.Values.image.tag | default $.Chart.AppVersion) | quote }}
      imagePullPolicy: {{ $.Values.image.pullPolicy }}
      args:
        - run
        - --config=/etc/lull/config.yaml
        - --namespace={{ $.Release.Namespace }}
        - --backend={{ $.Values.backend }}
        - --http=0.0.0.0:8080
        {{- if $node }}
        - --controllers=identity
        - --node=$(NODE_NAME)
        {{- else }}
        - --controllers={{ join "," $.Values.controllers }}
        {{- if $.Values.shard }}
        - --shard=true
        {{- end }}
        {{- with $.Values.mirroredResources }}
        - --mirrored-resources={{ join "," . }}
        {{- end }}
        {{- end }}
        {{- if $servesTokens }}
        - --identity-listen=0.0.0.0:8181
        - --identity-namespaces={{ join "," $.Values.identity.namespaces }}
        {{- end }}
      {{- if or $node $.Values.env }}
      env:
        {{- if $node }}
        - name: NODE_NAME
          valueFrom: {fieldRef: {fieldPath: spec.nodeName}}
        {{- end }}
        {{- with $.Values.env }}{{ toYaml . | nindent 8 }}{{ end }}
      {{- end }}
      ports:
        - {name: http, containerPort: 8080}
        {{- if $servesTokens }}
        - {name: tokens, containerPort: 8181}
        {{- end }}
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
      resources: {{- toYaml ($own.resources | default dict) | nindent 8 }}
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: {drop: [ALL]}
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
        - {name: config, mountPath: /etc/lull, readOnly: true}
        - {name: tmp, mountPath: /tmp}
        {{- with $own.volumeMounts }}{{ toYaml . | nindent 8 }}{{ end }}
  volumes:
    - name: config
      configMap: {name: {{ quote $.Release.Name }}}
    - name: tmp
      # In memory, since the members' tokens pass through it.
      emptyDir: {medium: Memory, sizeLimit: 64Mi}
    {{- with $own.volumes }}{{ toYaml . | nindent 4 }}{{ end }}
{{- end }}
