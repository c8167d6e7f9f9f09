clusterResourceOverride:
  description: >-
    Makes placed objects differ between members. One that selects a Namespace also
    covers all that is inside it. These apply in the order of their names, before any
    ResourceOverride. An edit rolls out like a change of the objects.
  type: object
  required: [spec]
  properties:
    status: {$ref: overrideStatus}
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
          description: >-
            The objects to override. A name alone means a cluster-scoped object; for a namespaced
            one, give its namespace too.
        policy: {$ref: overridePolicy}

resourceOverride:
  description: >-
    Makes placed objects of its own namespace differ between members. These apply in the order of
    their names, after every ClusterResourceOverride. An edit rolls out like a change of the objects.
  type: object
  required: [spec]
  properties:
    status: {$ref: overrideStatus}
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
          - rule: self.all(s, !has(s.__namespace__))
            message: a ResourceOverride selects in its own namespace, and takes no other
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
    required: [version, kind]
    x-kubernetes-validations:
    - rule: has(self.name) != has(self.labelSelector)
      message: give either a name or a labelSelector
    properties:
      group: {$ref: group}
      version:
        $ref: version
        description: The API version, such as v1. The object is patched at whichever version it is placed.
      kind: {$ref: kind}
      name: {$ref: name, description: The object's name.}
      labelSelector:
        $ref: labelSelector
        description: Selects the objects that have these labels before any override.
      namespace:
        $ref: name
        description: >-
          For a ClusterResourceOverride, the objects' namespace. Without it, a labelSelector selects
          in every namespace.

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

overrideStatus:
  description: What the override matches, and where it fails. The placements' statuses show its rollout.
  type: object
  properties:
    observedGeneration: {type: integer, description: The generation that this describes.}
    conditions:
      $ref: conditions
      description: >-
        Accepted says whether it matches an object and a member, and can be applied wherever it does.
    matched: {type: integer, description: "The number of objects that it covers, over all placements."}
    placements:
      description: The first 20 placements in which it covers an object, those with failures first.
      type: array
      items:
        type: object
        properties:
          namespace: {type: string, description: The namespace of a ResourcePlacement.}
          name: {type: string, description: The placement's name.}
          objects:
            description: The first 20 objects that it covers.
            type: array
            items: {$ref: objectId}
          objectTotal: {type: integer, description: The number of objects that it covers.}
          members: {type: integer, description: The number of picked members that one of its rules selects.}
          failures:
            description: The first 10 members for which it cannot be applied.
            type: array
            items:
              type: object
              properties:
                clusterName: {$ref: clusterName}
                object: {$ref: objectId}
                message: {$ref: message}
