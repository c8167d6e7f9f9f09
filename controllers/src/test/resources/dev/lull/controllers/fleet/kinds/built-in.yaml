# One sample of each built-in kind. KindsTest checks Lull's rules against this table, and
# KindsOnServerTest checks the table against real API servers.
#
#   step     of a deletion
#   fresh    its availability before any controller has seen it
#   recent   Kubernetes 1.25 does not serve it, or cannot apply it twice
#   changes  merge patches, by what it takes to apply them: an UPDATE, a kind of Replacement, or
#            nothing because the result is INVALID
- object: v1 Namespace sample
  step: FOUNDATIONS
  fields: {metadata: {labels: {a: b}}}
  changes: {UPDATE: [{metadata: {labels: {a: c}}}]}
- object: scheduling.k8s.io/v1 PriorityClass sample
  step: FOUNDATIONS
  fields: {value: 1, globalDefault: false}
  changes:
    UPDATE: [{description: new}]
    PLAIN: [{value: 2}, {preemptionPolicy: Never}]
    INVALID: [{value: 2000000000}]
- object: v1 ConfigMap default/sample
  step: CONFIGURATION
  fields: {data: {a: b, empty: ""}, binaryData: {c: "YWJj\nZGVm"}}
  changes: {UPDATE: [{data: {a: c}}, {immutable: true}]}
- object: v1 ConfigMap default/frozen
  step: CONFIGURATION
  fields: {immutable: true, data: {a: b}}
  changes:
    PLAIN: [{data: {a: c}}, {binaryData: {c: YQ==}}, {immutable: false}]
    INVALID: [{data: {"no key": c}}]
- object: v1 Secret default/sample
  step: CONFIGURATION
  fields: {stringData: {a: b}}
  changes:
    UPDATE: [{stringData: {a: c}}]
    PLAIN: [{type: example.com/own}]
    INVALID: [{type: kubernetes.io/tls}, {stringData: {a: $MEBIBYTE}}]
- object: v1 Secret default/frozen
  step: CONFIGURATION
  fields: {immutable: true, data: {a: YQ==}}
  changes:
    PLAIN: [{data: {a: Yg==}}]
    INVALID: [{stringData: {b: $MEBIBYTE}}]
- object: v1 ServiceAccount default/sample
  step: CONFIGURATION
  fields: {imagePullSecrets: [{name: a}], secrets: [{name: b}, {name: b}]}
  changes: {UPDATE: [{automountServiceAccountToken: false}]}
- object: v1 ResourceQuota kube-public/sample
  step: CONFIGURATION
  fields: {spec: {hard: {cpu: 1000m, pods: 5}, scopes: [NotTerminating]}}
  changes:
    UPDATE: [{spec: {hard: {pods: 6}}}]
    PLAIN: [{spec: {scopes: [Terminating]}}]
    INVALID: [{spec: {scopes: [Unknown]}}]
- object: v1 LimitRange kube-public/sample
  step: CONFIGURATION
  fields: {spec: {limits: [{type: Container, max: {cpu: 2000m}}]}}
  changes: {UPDATE: [{spec: {limits: [{type: Pod, max: {cpu: 1}}]}}]}
- object: policy/v1 PodDisruptionBudget default/sample
  step: CONFIGURATION
  fields: {spec: {minAvailable: 1, selector: &selector {matchLabels: {app: a}}}}
  changes: {UPDATE: [{spec: {minAvailable: null, maxUnavailable: 1, selector: {matchLabels: {app: b}}}}]}
- object: node.k8s.io/v1 RuntimeClass sample
  step: CONFIGURATION
  fields: {handler: a, overhead: {podFixed: {cpu: 0.1}}}
  changes: {PLAIN: [{handler: b}]}
- object: networking.k8s.io/v1 IngressClass sample
  step: CONFIGURATION
  fields: {spec: {controller: example.com/a, parameters: {kind: A, name: a}}}
  changes:
    PLAIN: [{spec: {controller: example.com/b}}]
    INVALID: [{spec: {controller: no-domain}}]
- object: networking.k8s.io/v1 NetworkPolicy default/sample
  step: CONFIGURATION
  fields: {spec: {podSelector: {}, ingress: [{ports: [{port: 80}]}], egress: []}}
  changes: {UPDATE: [{spec: {podSelector: *selector}}]}
- object: v1 PersistentVolumeClaim default/sample
  step: CONFIGURATION
  fresh: PRESUMED
  fields: {spec: &claim {accessModes: [ReadWriteOnce], storageClassName: a, resources: {requests: {storage: 1024Mi}}}}
  changes:
    DESTRUCTIVE: [{spec: {storageClassName: b}}, {spec: {accessModes: [ReadWriteMany]}}, {spec: {volumeMode: Block}}]
- object: v1 PersistentVolume sample
  step: CONFIGURATION
  fresh: PRESUMED
  fields: {spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: a.example.com, volumeHandle: a}}}
  changes:
    UPDATE: [{spec: {capacity: {storage: 2Gi}}}]
    DESTRUCTIVE: [{spec: {csi: {volumeHandle: b}}}, {spec: {volumeMode: Block}}]
- object: storage.k8s.io/v1 StorageClass sample
  step: CONFIGURATION
  fields: {provisioner: example.com/a, parameters: {type: "", a: b}}
  changes:
    UPDATE: [{allowVolumeExpansion: true}]
    PLAIN: [{provisioner: example.com/b}, {parameters: {a: c}}, {reclaimPolicy: Retain}, {volumeBindingMode: WaitForFirstConsumer}]
    INVALID: [{reclaimPolicy: Keep}, {provisioner: "no name"}]
- object: storage.k8s.io/v1 VolumeAttributesClass sample
  step: CONFIGURATION
  recent: true
  fields: {driverName: a.example.com, parameters: {a: b}}
  changes: {PLAIN: [{driverName: b.example.com}, {parameters: {a: c}}]}
- object: storage.k8s.io/v1 CSIDriver sample
  step: CONFIGURATION
  fields: {spec: {attachRequired: true}}
  changes:
    UPDATE: [{spec: {storageCapacity: true}}]
    PLAIN: [{spec: {attachRequired: false}}, {spec: {volumeLifecycleModes: [Ephemeral]}}]
- object: storage.k8s.io/v1 CSIStorageCapacity default/sample
  fields: {storageClassName: a, nodeTopology: *selector, capacity: 1024Mi}
  changes: {PLAIN: [{storageClassName: b}, {nodeTopology: {matchLabels: {app: b}}}]}
- object: apiextensions.k8s.io/v1 CustomResourceDefinition samples.example.com
  step: DEFINITIONS
  fresh: PENDING
  fields:
    spec:
      group: example.com
      scope: Namespaced
      preserveUnknownFields: false
      names: {kind: Sample, plural: samples}
      versions:
      - name: v1
        served: true
        storage: true
        deprecated: false
        subresources: {status: {}}
        additionalPrinterColumns: [{name: A, type: string, jsonPath: .a, priority: 0}]
        schema:
          openAPIV3Schema:
            type: object
            description: ""
            required: []
            properties: {a: {type: string, default: "", nullable: false, enum: ["", b]}, m: {type: number, minimum: 1.0}}
  changes:
    UPDATE: [{spec: {names: {shortNames: [smp]}}}]
    DESTRUCTIVE: [{spec: {scope: Cluster}}, {spec: {names: {kind: Other}}}]
- object: rbac.authorization.k8s.io/v1 Role default/sample
  step: CONFIGURATION
  fields: {rules: &rules [{apiGroups: [""], resources: [pods], resourceNames: [], verbs: [get]}]}
  changes: {UPDATE: [{rules: []}]}
- object: rbac.authorization.k8s.io/v1 ClusterRole sample
  step: CONFIGURATION
  fields: {aggregationRule: {clusterRoleSelectors: [*selector]}, rules: []}
  changes: {UPDATE: [{aggregationRule: null, rules: *rules}]}
- object: rbac.authorization.k8s.io/v1 RoleBinding default/sample
  step: CONFIGURATION
  fields: &binding
    roleRef: {apiGroup: "", kind: ClusterRole, name: edit}
    subjects: [{kind: User, name: a}, {apiGroup: "", kind: ServiceAccount, name: a, namespace: a}]
  changes: &rebinding
    UPDATE: [{subjects: []}]
    PLAIN: [{roleRef: {name: view}}]
    INVALID: [{roleRef: {kind: Rolle}}]
- object: rbac.authorization.k8s.io/v1 ClusterRoleBinding sample
  step: CONFIGURATION
  fields: *binding
  changes: *rebinding
- object: v1 Service default/sample
  fields: {spec: {selector: {app: a}, clusterIP: "", ports: [{port: 80, targetPort: 0, nodePort: null}]}}
  changes:
    UPDATE: [{spec: {type: NodePort}}, {spec: {type: ExternalName, externalName: a.example.com}}, {spec: {ports: [{port: 81}]}}]
    PLAIN: [{spec: {clusterIP: None}}]
    INVALID: [{spec: {loadBalancerClass: example.com/a}}, {spec: {type: NodePort, clusterIP: None}}]
- object: v1 Service default/headless
  fields: {spec: {clusterIP: None, ports: [{port: 80}]}}
  changes: {INVALID: [{spec: {type: NodePort}}]}
- object: v1 Service default/balanced
  fresh: PENDING
  fields: {spec: {type: LoadBalancer, loadBalancerClass: example.com/a, externalTrafficPolicy: Local, ports: [{port: 80}]}}
  changes:
    UPDATE: [{spec: {type: ClusterIP, loadBalancerClass: null, externalTrafficPolicy: null}}]
    PLAIN: [{spec: {loadBalancerClass: example.com/b}}]
    DESTRUCTIVE: [{spec: {healthCheckNodePort: 30001}}]
    INVALID: [{spec: {loadBalancerClass: "no name"}}]
- object: v1 Endpoints default/own
  fields: {subsets: [{addresses: [{ip: 192.0.2.1}], ports: [{port: 80}]}]}
  changes: {UPDATE: [{subsets: []}]}
- object: discovery.k8s.io/v1 EndpointSlice default/sample
  fields: {addressType: IPv4, endpoints: [], ports: [{port: 80}]}
  changes: {PLAIN: [{addressType: IPv6}]}
- object: networking.k8s.io/v1 Ingress default/sample
  fresh: PRESUMED
  fields: {spec: {rules: [{host: "", http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: a, port: {number: 80}}}}]}}]}}
  changes: {UPDATE: [{spec: {ingressClassName: a}}]}
- object: networking.k8s.io/v1 ServiceCIDR sample
  fresh: PRESUMED
  recent: true
  fields: {spec: {cidrs: [127.200.0.0/24]}}
  changes: {DESTRUCTIVE: [{spec: {cidrs: [127.201.0.0/24]}}]}
- object: apps/v1 Deployment default/sample
  fresh: PENDING
  fields: &workload
    spec:
      selector: *selector
      template: &template
        metadata: {labels: {app: a, tier: b}, annotations: {}, creationTimestamp: null}
        spec:
          serviceAccountName: a
          hostNetwork: false
          priorityClassName: ""
          tolerations: []
          affinity: {}
          containers:
          - name: a
            image: a
            imagePullPolicy: ""
            env: [{name: A, value: "1"}, {name: B, value: $(A)}, {name: A, value: ""}, {name: C, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
            ports: [{containerPort: 80, name: http}, {containerPort: 80, protocol: TCP}, {containerPort: 80, protocol: UDP}]
            resources: {limits: {cpu: 0.5, memory: 1024Mi}, requests: {}}
            readinessProbe: {httpGet: {port: http}, initialDelaySeconds: 0, timeoutSeconds: 0}
            volumeMounts: [{name: v, mountPath: /v, readOnly: false, subPath: ""}]
          volumes: [{name: v, secret: {secretName: s}}, {name: w, emptyDir: {medium: ""}}]
  changes: &reselecting
    UPDATE: [{spec: {minReadySeconds: 1}}]
    PLAIN: [{spec: {selector: {matchLabels: {tier: b}}}}]
    INVALID: [{spec: {selector: {matchLabels: {app: other}}}}, {spec: {selector: {matchLabels: null}}}]
- object: apps/v1 Deployment default/defaulted
  fresh: PENDING
  fields: {spec: {selector: *selector, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a}]}}}}
  changes:
    UPDATE:
    - {spec: {strategy: {type: Recreate}}}
    - {spec: {template: {spec: {containers: [{name: a, image: a, ports: [{containerPort: 1, name: a}, {containerPort: 1, name: b}]}]}}}}
- object: apps/v1 Deployment default/two-names
  fresh: PENDING
  recent: true
  fields: {spec: {selector: *selector, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a, ports: [{containerPort: 1, name: a}, {containerPort: 1, name: b}]}]}}}}
  changes: {UPDATE: [{spec: {replicas: 2}}]}
- object: apps/v1 DaemonSet default/sample
  fresh: PENDING
  fields: *workload
  changes: *reselecting
- object: apps/v1 ReplicaSet default/sample
  fresh: PENDING
  fields: *workload
  changes: *reselecting
- object: v1 ReplicationController default/sample
  fresh: PENDING
  fields: {spec: {selector: {app: a}, template: *template}}
  changes: {UPDATE: [{spec: {selector: {tier: b}}}]}
- object: apps/v1 StatefulSet default/sample
  fresh: PENDING
  fields: {spec: {serviceName: a, selector: *selector, template: *template, volumeClaimTemplates: [{metadata: {name: data}, spec: *claim}]}}
  changes:
    UPDATE: [{spec: {replicas: 2, updateStrategy: {type: OnDelete}}}]
    KEEPING_DEPENDENTS:
    - {spec: {serviceName: b}}
    - {spec: {podManagementPolicy: Parallel}}
    - {spec: {volumeClaimTemplates: [{metadata: {name: more}, spec: *claim}]}}
    - {spec: {selector: {matchLabels: {tier: b}}}}
    DESTRUCTIVE: [{spec: {selector: {matchLabels: {app: b}}, template: {metadata: {labels: {app: b}}}}}]
    INVALID: [{spec: {podManagementPolicy: Random}}]
- object: batch/v1 Job default/sample
  fresh: PENDING
  fields: {spec: &job {completions: 1, template: {spec: &once {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
  changes:
    UPDATE: [{spec: {parallelism: 2, backoffLimit: 1}}]
    PLAIN: [{spec: {template: {spec: {containers: [{name: a, image: b}]}}}}, {spec: {completions: 2}}, {spec: {completionMode: Indexed}}]
    INVALID: [{spec: {template: {spec: {containers: [{name: a}]}}}}, {spec: {completions: -1}}]
- object: batch/v1 Job default/indexed
  fresh: PENDING
  recent: true
  fields: {spec: {completionMode: Indexed, completions: 2, template: {spec: *once}}}
  changes:
    PLAIN:
    - {spec: {backoffLimitPerIndex: 1}}
    - {spec: {managedBy: example.com/a}}
    - {spec: {successPolicy: {rules: [{succeededCount: 1}]}}}
    - {spec: {podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}}}
- object: batch/v1 CronJob default/sample
  fresh: PRESUMED
  fields: {spec: {schedule: "@daily", concurrencyPolicy: "", jobTemplate: {spec: *job}}}
  changes: {UPDATE: [{spec: {jobTemplate: {spec: {completions: 2}}}}]}
- object: v1 Pod default/sample
  fresh: PENDING
  fields: {spec: *once}
  changes: {PLAIN: [{spec: {restartPolicy: OnFailure}}]}
- object: v1 PodTemplate default/sample
  fields: {template: *template}
  changes: {UPDATE: [{template: {spec: {hostname: a}}}]}
- object: autoscaling/v2 HorizontalPodAutoscaler default/sample
  fresh: PRESUMED
  fields:
    spec:
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}
      maxReplicas: 2
      metrics: [{type: Resource, resource: {name: cpu, target: {type: AverageValue, averageValue: 1000m}}}]
      behavior: {scaleDown: {stabilizationWindowSeconds: 60}}
  changes: {UPDATE: [{spec: {scaleTargetRef: {name: b}}}]}
- object: resource.k8s.io/v1 DeviceClass sample
  recent: true
  fields: {spec: {}}
  changes: {UPDATE: [{spec: {selectors: [{cel: {expression: "true"}}]}}]}
- object: resource.k8s.io/v1 ResourceClaimTemplate default/sample
  recent: true
  fields: {spec: {spec: &devices {devices: {requests: [{name: a, exactly: {deviceClassName: a}}]}}}}
  changes: {PLAIN: [{spec: {spec: &otherDevices {devices: {requests: [{name: a, exactly: {deviceClassName: b}}]}}}}]}
- object: resource.k8s.io/v1 ResourceClaim default/sample
  fresh: PRESUMED
  recent: true
  fields: {spec: *devices}
  changes: {DESTRUCTIVE: [{spec: *otherDevices}]}
- object: flowcontrol.apiserver.k8s.io/v1 PriorityLevelConfiguration sample
  fresh: PRESUMED
  recent: true
  fields: {spec: {type: Limited, limited: {limitResponse: {type: Reject}}}}
  changes: {UPDATE: [{spec: {limited: {nominalConcurrencyShares: 5}}}]}
- object: flowcontrol.apiserver.k8s.io/v1 FlowSchema sample
  fresh: PRESUMED
  recent: true
  fields: {spec: {priorityLevelConfiguration: {name: a}}}
  changes: {UPDATE: [{spec: {priorityLevelConfiguration: {name: b}}}]}
- object: apiregistration.k8s.io/v1 APIService v1.sample.example.com
  step: INTERCEPTORS
  fresh: PENDING
  fields: {spec: {group: sample.example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1, insecureSkipTLSVerify: false}}
  changes: {UPDATE: [{spec: {versionPriority: 2}}]}
- object: admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration sample
  step: INTERCEPTORS
  fields: &webhooks
    webhooks:
    - name: a.example.com
      admissionReviewVersions: [v1]
      sideEffects: None
      clientConfig: {caBundle: Cg==, service: {namespace: a, name: a}}
      rules: [{apiGroups: [none.example.com], apiVersions: [v1], operations: [CREATE], resources: [things]}]
  changes: {UPDATE: [{webhooks: []}]}
- object: admissionregistration.k8s.io/v1 MutatingWebhookConfiguration sample
  step: INTERCEPTORS
  fields: *webhooks
  changes: {UPDATE: [{webhooks: []}]}
- object: admissionregistration.k8s.io/v1 ValidatingAdmissionPolicy sample
  step: INTERCEPTORS
  recent: true
  fields:
    spec:
      matchConstraints: {resourceRules: [{apiGroups: [none.example.com], apiVersions: [v1], operations: [CREATE], resources: [things]}]}
      validations: [{expression: "true"}]
  changes: {UPDATE: [{spec: {failurePolicy: Ignore}}]}
- object: admissionregistration.k8s.io/v1 ValidatingAdmissionPolicyBinding sample
  step: INTERCEPTORS
  recent: true
  fields: {spec: {policyName: a, validationActions: [Warn]}}
  changes: {UPDATE: [{spec: {policyName: b}}]}
