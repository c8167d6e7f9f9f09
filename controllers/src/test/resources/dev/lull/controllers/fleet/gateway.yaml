# Has what makes published bundles hard to place. The test sets $NS and $TAG.
{apiVersion: v1, kind: Namespace, metadata: {name: $NS, labels: {part-of: $NS}}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: gateway, namespace: $NS, labels: null}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: gateway, namespace: $NS}, data: null}
---
{apiVersion: v1, kind: Secret, metadata: {name: key, namespace: $NS}, stringData: {key: $TAG}}
---
{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: $NS, namespace: default}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: $NS:reader
  labels: {rbac.authorization.k8s.io/aggregate-to-view: "true"}
rules: [{apiGroups: [stats.$NS.example.com], resources: [routes], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: $NS, namespace: kube-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: extension-apiserver-authentication-reader}
subjects: [{kind: ServiceAccount, name: gateway, namespace: $NS}]
---
apiVersion: v1
kind: Service
metadata: {name: gateway, namespace: $NS}
spec:
  selector: {app: gateway}
  ports: [{name: https, port: 443, targetPort: https}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: gateway, namespace: $NS}
spec:
  selector: {matchLabels: {app: gateway}}
  template:
    metadata: {labels: {app: gateway}, annotations: null}
    spec:
      serviceAccountName: gateway
      containers:
      - name: gateway
        image: gateway:$TAG
        ports: [{name: https, containerPort: 8443}]
        resources: {requests: {cpu: 0.1, memory: 1024Mi}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: certificates, namespace: $NS, labels: {app: gateway}}
spec:
  ttlSecondsAfterFinished: 0
  template:
    spec:
      restartPolicy: OnFailure
      containers: [{name: make, image: "certificates:$TAG"}]
---
# Its caBundle is left for the Job to fill in.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: $NS}
webhooks:
- name: check.$NS.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {service: {name: gateway, namespace: $NS}}
  rules: [{apiGroups: [stats.$NS.example.com], apiVersions: [v1], operations: [CREATE], resources: [routes]}]
---
# Nothing serves it, so it breaks the discovery of the cluster that has it.
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.stats.$NS.example.com}
spec:
  group: stats.$NS.example.com
  version: v1
  groupPriorityMinimum: 100
  versionPriority: 100
  insecureSkipTLSVerify: true
  service: {name: gateway, namespace: $NS}
