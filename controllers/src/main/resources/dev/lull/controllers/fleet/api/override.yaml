clusterResourceOverride:
  description: >-
    Makes placed cluster-scoped objects differ between members. One that names a Namespace also
    covers all that is inside it. These apply in the order of their names, before any
    ResourceOverride. An edit rolls out like a change of the objects.
  type: object
  required: [spec]
  properties:
    spec:
      description: What to override, and how.
      type: object
      required: [clusterResourceSelectors, policy]
      properties:
        placement:
          $ref: placementReference
          x-kubernetes-validations:
          - rule: self.scope == 'Cluster'
            message: a ClusterResourceOverride can name only a placement of scope Cluster
        clusterResourceSelectors:
          $ref: overrideTargets
          description: The cluster-scoped objects to override.
        policy: {$ref: overridePolicy}

resourceOverride:
  description: >-
    Makes placed objects of its own namespace differ between members. These apply in the order of
    their names, after every ClusterResourceOverride. An edit rolls out like a change of the objects.
  type: object
  required: [spec]
  properties:
    spec:
      description: What to override, and how.
      type: object
      required: [resourceSelectors, policy]
      properties:
        placement: {$ref: placementReference}
        resourceSelectors:
          $ref: overrideTargets
          description: The objects to override, in this namespace. RBAC kinds are refused.
          x-kubernetes-validations:
          - rule: self.all(s, s.group != 'rbac.authorization.k8s.io')
            message: a ResourceOverride may not touch RBAC kinds
        policy: {$ref: overridePolicy}

placementReference:
  description: Limits the override to one placement. Without it, any placement of the objects uses it.
  type: object
  required: [name]
  properties:
    name: {$ref: name, description: The placement's name.}
    scope:
      description: >-
        Cluster (default) for a ClusterResourcePlacement, Namespaced for a ResourcePlacement in the
        override's namespace.
      type: string
      enum: [Cluster, Namespaced]
      default: Cluster

overrideTargets:
  type: array
  minItems: 1
  maxItems: 20
  items:
    type: object
    required: [version, kind, name]
    properties:
      group: {$ref: group}
      version:
        $ref: version
        description: The API version, such as v1. The object is patched at whichever version it is placed.
      kind: {$ref: kind}
      name: {$ref: name, description: The object's name.}

overridePolicy:
  description: What to change, on which members.
  type: object
  required: [overrideRules]
  properties:
    overrideRules:
      description: Every rule that selects a member applies there, in this order.
      type: array
      minItems: 1
      maxItems: 20
      items:
        type: object
        x-kubernetes-validations:
        - rule: (self.overrideType == 'JSONPatch') == (has(self.jsonPatchOverrides) && size(self.jsonPatchOverrides) > 0)
          message: JSONPatch needs jsonPatchOverrides, and Delete takes none
        properties:
          clusterSelector:
            description: The members that the rule is for. Without it, the rule is for none.
            type: object
            properties:
              clusterSelectorTerms:
                description: A member must match any one term. With no terms, every member does.
                type: array
                maxItems: 10
                items:
                  type: object
                  properties:
                    labelSelector:
                      $ref: labelSelector
                      description: The labels that the MemberCluster must have.
          overrideType:
            description: JSONPatch (default) changes the objects. Delete withholds them from the member.
            type: string
            enum: [JSONPatch, Delete]
            default: JSONPatch
          jsonPatchOverrides:
            description: >-
              The operations of a JSON Patch (RFC 6902), in order. One that fails on a member fails
              the placement on that member only, and the placement's status says why.
            type: array
            maxItems: 20
            items: {$ref: patchOperation}

patchOperation:
  type: object
  required: [op, path]
  properties:
    op:
      description: The operation. For remove and replace, the path must exist.
      type: string
      enum: [add, remove, replace]
    path:
      $ref: pointer
      description: >-
        A JSON pointer, such as /spec/replicas. Write a slash within a key as ~1. Of metadata, only
        labels and annotations may be changed; kind, apiVersion and status may not.
      x-kubernetes-validations:
      - rule: "!self.matches('^/(apiVersion|kind|status)(/|$)')"
        message: no override may touch apiVersion, kind or status
      - rule: "!self.matches('^/metadata(/|$)') || self.matches('^/metadata/(labels|annotations)(/|$)')"
        message: of metadata, an override may touch only labels and annotations
      - rule: "!self.matches('^/metadata/[a-z]+/((fleet|applied)[.])?lull[.]dev~1')"
        message: no override may touch Lull's marks
    value:
      description: >-
        Any JSON value, for add and replace. Inside its strings, ${MEMBER-CLUSTER-NAME} becomes the
        member's name and ${MEMBER-CLUSTER-LABEL-KEY-<key>} the value of its label <key>.
      x-kubernetes-preserve-unknown-fields: true
      nullable: true
