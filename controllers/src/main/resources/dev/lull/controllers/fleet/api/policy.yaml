policy:
  description: >-
    Which members get the objects; by default all that are Ready and untainted. Picks are sticky:
    no change to a member's labels, properties, taints or health moves one. Editing the policy,
    other than its numberOfClusters, picks afresh. status.decisions has the reason for each member.
  type: object
  default: {placementType: PickAll}
  x-kubernetes-validations:
  - rule: (self.placementType == 'PickFixed') == (has(self.clusterNames) && size(self.clusterNames) > 0)
    message: PickFixed needs clusterNames, and no other placementType takes them
  - rule: (self.placementType == 'PickN') == has(self.numberOfClusters)
    message: PickN needs numberOfClusters, and no other placementType takes it
  - rule: self.placementType != 'PickFixed' || !has(self.affinity)
    message: PickFixed takes no affinity
  - rule: self.placementType != 'PickFixed' || !has(self.tolerations) || size(self.tolerations) == 0
    message: PickFixed takes no tolerations; it ignores taints
  - rule: >-
      self.placementType == 'PickN' || !has(self.topologySpreadConstraints) ||
      size(self.topologySpreadConstraints) == 0
    message: only PickN takes topologySpreadConstraints
  - rule: >-
      self.placementType == 'PickN' || !has(self.affinity) || !has(self.affinity.clusterAffinity) ||
      !has(self.affinity.clusterAffinity.preferredDuringSchedulingIgnoredDuringExecution) ||
      size(self.affinity.clusterAffinity.preferredDuringSchedulingIgnoredDuringExecution) == 0
    message: only PickN takes preferredDuringSchedulingIgnoredDuringExecution
  properties:
    placementType:
      description: |-
        How members are picked. It cannot be changed.
        PickAll (default): every member that meets the required affinity and whose taints are tolerated.
        PickN: the best numberOfClusters of those, by spread, then affinity score, then being picked already, then greatest name.
        PickFixed: the members in clusterNames, whatever their taints.
      type: string
      enum: [PickAll, PickN, PickFixed]
      maxLength: 9
      default: PickAll
      x-kubernetes-validations:
      - rule: self == oldSelf
        message: placementType is immutable
    clusterNames:
      description: The names of the MemberClusters, for PickFixed.
      type: array
      maxItems: 1000
      x-kubernetes-list-type: set
      items: {$ref: name}
    numberOfClusters:
      description: >-
        How many members PickN picks. Raising it only adds members; lowering it drops those with
        the lowest scores.
      type: integer
      minimum: 0
      maximum: 1000000
    affinity:
      description: Selects and scores members. Not for PickFixed.
      type: object
      properties:
        clusterAffinity:
          description: What a member must be, and what it had better be.
          type: object
          properties:
            requiredDuringSchedulingIgnoredDuringExecution: {$ref: requiredAffinity}
            preferredDuringSchedulingIgnoredDuringExecution: {$ref: preferredAffinity}
    topologySpreadConstraints:
      description: Spreads PickN's picks over the values of member labels, such as regions.
      type: array
      maxItems: 10
      items:
        type: object
        required: [topologyKey]
        properties:
          topologyKey:
            $ref: labelKey
            description: >-
              The label. Each value that any member has for it is a domain. A member without the
              label is in no domain, and can still be picked.
          maxSkew:
            description: How many more picks the fullest domain may have than the emptiest. Defaults to 1.
            type: integer
            minimum: 1
            maximum: 1000000
            default: 1
          whenUnsatisfiable:
            description: |-
              What becomes of a pick that would take the skew past maxSkew.
              DoNotSchedule (default): it is not made.
              ScheduleAnyway: it is made if there is no better one.
            type: string
            enum: [DoNotSchedule, ScheduleAnyway]
            default: DoNotSchedule
    tolerations:
      description: The member taints that this placement accepts. Not for PickFixed.
      type: array
      maxItems: 100
      items:
        type: object
        x-kubernetes-validations:
        - rule: self.operator != 'Exists' || !has(self.value) || self.value == ''
          message: the operator Exists takes no value
        - rule: self.operator == 'Exists' || (has(self.key) && self.key != '')
          message: a toleration without a key needs the operator Exists
        properties:
          key:
            description: The taint's key. Without one, the operator Exists tolerates every taint.
            type: string
            maxLength: 317
          operator:
            description: Equal (default) tolerates the taint with this value, Exists with any.
            type: string
            enum: [Equal, Exists]
            default: Equal
          value: {$ref: labelValue, description: The taint's value for the operator Equal.}
          effect:
            description: The taint's effect. Empty stands for any.
            type: string
            enum: ["", NoSchedule, NoExecute]

propertyName:
  $ref: labelKey
  description: >-
    A key of a member's spec.properties or status.properties, such as
    kubernetes-fleet.io/node-count or resources.kubernetes-fleet.io/allocatable-cpu.

requiredAffinity:
  description: What a member must be when it is picked. It stays picked if that changes later.
  type: object
  properties:
    clusterSelectorTerms:
      description: A member must match any one term, in all its parts. With no terms, every member passes.
      type: array
      maxItems: 10
      items:
        type: object
        properties:
          labelSelector: {$ref: labelSelector, description: The labels that the MemberCluster must have.}
          propertySelector:
            description: The properties that the member must have.
            type: object
            required: [matchExpressions]
            properties:
              matchExpressions:
                description: Requirements that must all be met. A missing property meets none, not even Ne.
                type: array
                maxItems: 100
                items:
                  type: object
                  required: [name, operator, values]
                  properties:
                    name: {$ref: propertyName}
                    operator:
                      description: >-
                        The property must be greater than (Gt), at least (Ge), equal to (Eq),
                        other than (Ne), less than (Lt) or at most (Le) the value.
                      type: string
                      enum: [Gt, Ge, Eq, Ne, Lt, Le]
                    values:
                      description: Exactly one quantity, such as "5", 500m or 16Gi.
                      type: array
                      minItems: 1
                      maxItems: 1
                      items: {$ref: quantity}

preferredAffinity:
  description: Scores members for PickN. A member's affinity score is the sum over these entries.
  type: array
  maxItems: 100
  items:
    type: object
    required: [weight, preference]
    properties:
      weight:
        description: What a matching member gains, from -100 to 100.
        type: integer
        minimum: -100
        maximum: 100
      preference:
        description: Which members get the weight, and what share of it.
        type: object
        properties:
          labelSelector:
            $ref: labelSelector
            description: Only members with these labels get any. Without it, all do.
          propertySorter:
            description: >-
              Shares out the weight by a property: all of it to the best value among all members,
              none to the worst, and in proportion between. A member without the property gets none.
            type: object
            required: [name]
            properties:
              name: {$ref: propertyName}
              sortOrder:
                description: Descending (default) favours the greatest value, Ascending the least.
                type: string
                enum: [Descending, Ascending]
                default: Descending
