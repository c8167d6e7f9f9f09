clusterResourcePlacement:
  $ref: placement
  description: >-
    Places a bundle, or cluster-scoped hub objects, on member clusters and keeps them there. A
    selected Namespace brings what is inside it. Wait for it with "kubectl wait --for=condition=Ready".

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
