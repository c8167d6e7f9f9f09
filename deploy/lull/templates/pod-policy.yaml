{{- if .Values.podPolicy.enabled }}
{{- $name := print .Release.Name "-no-pods-in-templates" | quote }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}
  labels: {{- include "lull.labels" . | nindent 4 }}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}
      - {apiGroups: [batch], apiVersions: [v1], resources: [jobs], operations: [CREATE]}
    # Lull does not send labels with this prefix, so a member's namespace never has it.
    namespaceSelector:
      matchLabels: {fleet.lull.dev/template: "true"}
  validations:
    # A Job that a CronJob starts here would get no Pod and never end, so they would pile up.
    - expression: >-
        request.resource.resource == 'jobs' &&
        !(has(object.metadata.ownerReferences) &&
          object.metadata.ownerReferences.exists(owner, has(owner.controller) && owner.controller))
      reason: Forbidden
      message: This namespace is labelled fleet.lull.dev/template=true, so its Pods run on member clusters only
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}
  labels: {{- include "lull.labels" . | nindent 4 }}
spec:
  policyName: {{ $name }}
  validationActions: [Deny]
{{- end }}
