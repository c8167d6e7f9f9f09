clusterResourcePlacement:
  $ref: placement
  description: >-
    Places a bundle, or cluster-scoped hub objects, on member clusters and keeps them there. A
    selected Namespace brings what is inside it. Wait for it with "kubectl wait --for=condition=Ready".
  x-kubernetes-validations:
  - rule: >-
      self.spec.statusReportingScope != 'NamespaceAccessible' || (has(self.spec.resourceSelectors) &&
      self.spec.resourceSelectors.exists_one(s, s.group == '' && s.kind == 'Namespace') &&
      self.spec.resourceSelectors.exists(s, s.group == '' && s.kind == 'Namespace' && has(s.name) && s.name != ''))
    message: NamespaceAccessible needs exactly one Namespace selector, with a name

clusterResourcePlacementStatus:
  description: >-
    A copy of the status of the ClusterResourcePlacement of the same name, for those who may read
    only this namespace. The agent writes it if that placement's statusReportingScope asks.
  type: object
  properties:
    sourceStatus: {$ref: placementStatus}
    lastUpdatedTime: {type: string, format: date-time, description: When the copy last changed.}

resourcePlacement:
  $ref: placement
  description: >-
    Places objects of its own namespace on member clusters, and keeps them there. A
    ClusterResourcePlacement must have placed the namespace itself, usually with selectionScope
    NamespaceOnly. Wait for it with "kubectl wait --for=condition=Ready".
  x-kubernetes-validations:
  - rule: has(self.spec.resourceSelectors) && !has(self.spec.bundle)
    message: a ResourcePlacement needs resourceSelectors, and takes no bundle
  - rule: "!has(self.spec.resourceSelectors) || self.spec.resourceSelectors.all(s, s.group != '' || s.kind != 'Namespace')"
    message: a ResourcePlacement cannot select Namespaces; use a ClusterResourcePlacement

placement:
  type: object
  required: [spec]
  properties:
    status: {$ref: placementStatus}
    spec:
      description: What to place, where, and how.
      type: object
      x-kubernetes-validations:
      - rule: "!has(self.failover) || (has(self.policy) && self.policy.placementType == 'PickN')"
        message: only PickN can fail over
      - rule: >-
          !has(self.strategy.reportBackStrategy) || self.strategy.reportBackStrategy.type != 'Mirror' ||
          !has(self.strategy.reportBackStrategy.destination) ||
          self.strategy.reportBackStrategy.destination != 'OriginalResource' ||
          (has(self.policy) && (has(self.policy.clusterNames) && size(self.policy.clusterNames) == 1 ||
          has(self.policy.numberOfClusters) && self.policy.numberOfClusters == 1))
        message: OriginalResource needs a policy that picks one member, by PickFixed or PickN
      properties:
        resourceSelectors: {$ref: resourceSelectors}
        bundle:
          description: >-
            The objects that "lull apply" has stored for this ClusterResourcePlacement, which are
            placed beside those that it selects. That command writes the field; leave it out of your
            own manifests.
          type: object
          required: [id]
          properties:
            id:
              description: Names the Secrets that hold the objects. It is random.
              type: string
              pattern: '^[0-9a-f]{32}$'
            defaultNamespace:
              description: Where objects that name no namespace go, unless the next apply names another.
              type: string
              maxLength: 63
        policy: {$ref: policy}
        strategy: {$ref: strategy}
        failover:
          description: >-
            Replaces a picked member that stops answering, unless more than half of the fleet has.
            The member is cleared when it returns.
          type: object
          properties:
            tolerationSeconds:
              description: How long a member may be not Ready. Defaults to 300.
              type: integer
              minimum: 0
              maximum: 31536000
              default: 300
        replicaSplit: {$ref: replicaSplit}
        paused:
          description: Gives no member a new revision. Drift is still repaired, and an undo goes ahead.
          type: boolean
          default: false
        rollbackTo:
          description: >-
            Brings an earlier revision back, once. "lull rollout undo" writes the field; leave it out
            of your own manifests.
          type: object
          required: [revision, from]
          properties:
            revision: {type: integer, minimum: 1, description: The revision to bring back.}
            from: {type: integer, minimum: 1, description: "status.revision. With any other value, nothing happens."}
        suspend:
          description: Stops this placement's writes to members. Status is still reported.
          type: boolean
          default: false
        revisionHistoryLimit:
          description: >-
            How many revisions of the content are stored. One that a member is assigned is kept
            beyond this. Defaults to 10.
          type: integer
          minimum: 1
          maximum: 1000
          default: 10
        statusReportingScope:
          description: |-
            Where a ClusterResourcePlacement's status can be read. A ResourcePlacement ignores it.
            ClusterScopeOnly (default): in the placement.
            NamespaceAccessible: also in a ClusterResourcePlacementStatus, in the one namespace that it selects.
          type: string
          enum: [ClusterScopeOnly, NamespaceAccessible]
          default: ClusterScopeOnly

replicaSplit:
  description: >-
    Divides each workload's replicas among the picked members, in place of giving each member all of
    them. With no weights, the shares are equal.
  type: object
  x-kubernetes-validations:
  - rule: "!has(self.weights) || !has(self.capacityProperty)"
    message: give weights or a capacityProperty, not both
  properties:
    weights:
      description: A member has the weight of the first entry that selects it, or else 1.
      type: array
      maxItems: 20
      items:
        type: object
        required: [labelSelector, weight]
        properties:
          labelSelector: {$ref: labelSelector, description: Selects members by their labels.}
          weight: {type: integer, minimum: 0, maximum: 1000000, description: The weight of each of them.}
    capacityProperty:
      $ref: propertyName
      description: The member property that is its weight, such as resources.kubernetes-fleet.io/allocatable-cpu.
    workloads:
      description: >-
        The objects whose spec.replicas is divided. By default, every Deployment, StatefulSet and
        ReplicaSet. One that a placed autoscaler scales is never divided.
      type: array
      maxItems: 100
      items:
        type: object
        required: [kind, name]
        properties:
          kind: {$ref: kind}
          name: {$ref: name, description: The object's name.}

resourceSelectors:
  description: >-
    The hub objects to place: all that any selector finds. A ClusterResourcePlacement selects
    cluster-scoped kinds, a ResourcePlacement kinds in its own namespace. Pods, Nodes, Events,
    Leases, objects that a controller owns, and the namespaces default and kube-* are never placed.
    A selector that finds nothing is listed in status.selectorProblems.
  type: array
  minItems: 1
  maxItems: 100
  x-kubernetes-validations:
  - rule: >-
      self.all(s, s.selectionScope != 'NamespaceWithResourceSelectors') ||
      self.exists_one(s, s.group == '' && s.kind == 'Namespace')
    message: with NamespaceWithResourceSelectors there must be exactly one Namespace selector
  items:
    type: object
    required: [version, kind]
    x-kubernetes-validations:
    - rule: "!has(self.labelSelector) || !has(self.name) || self.name == ''"
      message: give a name or a labelSelector, not both
    - rule: self.selectionScope == 'NamespaceWithResources' || (self.group == '' && self.kind == 'Namespace')
      message: selectionScope is only for the kind Namespace
    - rule: self.selectionScope != 'NamespaceWithResourceSelectors' || (has(self.name) && self.name != '')
      message: NamespaceWithResourceSelectors needs the Namespace's name
    properties:
      group: {$ref: group}
      version: {$ref: version}
      kind: {$ref: kind}
      name:
        description: Selects one object. With neither name nor labelSelector, all of the kind are selected.
        type: string
        maxLength: 253
      labelSelector: {$ref: labelSelector, description: Selects the objects with these labels.}
      selectionScope:
        description: |-
          What comes with a selected Namespace.
          NamespaceWithResources (default): everything inside it.
          NamespaceOnly: nothing.
          NamespaceWithResourceSelectors: what the other selectors find inside it. This must then be the only Namespace selector, and have a name.
        type: string
        enum: [NamespaceWithResources, NamespaceOnly, NamespaceWithResourceSelectors]
        default: NamespaceWithResources
