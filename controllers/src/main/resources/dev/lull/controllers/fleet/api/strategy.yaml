strategy:
  description: How the objects are rolled out, applied and deleted.
  type: object
  default: {}
  x-kubernetes-validations:
  - rule: self.type != 'External' || !has(self.stagedUpdateStrategyName)
    message: with the type External, each update run names its strategy
  properties:
    type:
      description: |-
        What starts a release.
        RollingUpdate (default): each new revision.
        External: only a staged update run.
      type: string
      enum: [RollingUpdate, External]
      default: RollingUpdate
    stagedUpdateStrategyName:
      $ref: name
      description: >-
        The staged update strategy, of the placement's own scope, whose stages every new revision
        runs through.
    progressDeadlineSeconds:
      description: >-
        How long a release may be stuck before it fails and goes to no further member. Waits,
        approvals and pauses do not count. By default there is none, or 600 with autoRollback.
      type: integer
      minimum: 1
      maximum: 31536000
    autoRollback:
      description: Whether a release that misses its progress deadline is undone.
      type: boolean
      default: false
    rollingUpdate: {$ref: rollingUpdate}
    applyStrategy: {$ref: applyStrategy}
    deleteStrategy: {$ref: deleteStrategy}
    reportBackStrategy: {$ref: reportBackStrategy}

reportBackStrategy:
  description: Copies the status of the placed objects from members to the hub.
  type: object
  x-kubernetes-validations:
  - rule: self.type != 'Mirror' || has(self.destination)
    message: Mirror needs a destination
  properties:
    type:
      description: Disabled (default) or Mirror.
      type: string
      enum: [Disabled, Mirror]
      default: Disabled
    destination:
      description: |-
        Where the copies go.
        OriginalResource: into the status of the selected hub objects. The policy must pick one member.
        WorkAPI: into backReportedStatuses, in each member's entry of the placement's status.
      type: string
      enum: [OriginalResource, WorkAPI]

countOrPercent:
  x-kubernetes-int-or-string: true
  anyOf: [{type: integer}, {type: string}]
  minimum: 0
  maximum: 999999999
  pattern: '^((100|[0-9]{1,2})%|[0-9]{1,9})$'

rollingUpdate:
  description: >-
    Paces every change of what a member holds, and every removal. A wave starts once the one before
    has shown that the change works. The first placement goes to all picked members at once.
  type: object
  default: {}
  properties:
    maxUnavailable:
      $ref: countOrPercent
      description: >-
        How many members one wave may change: a number, or a percentage that is rounded up. With 0,
        a placement can move but no member is changed in place. Defaults to 25%, or within a stage
        to its maxConcurrency.
    maxSurge:
      $ref: countOrPercent
      default: 25%
      description: >-
        How many more members than are picked may hold the placement while it moves: a number, or
        a percentage that is rounded up. Defaults to 25%.
    unavailablePeriodSeconds:
      description: >-
        How long the rollout waits after it has written an object whose status does not show
        whether the change works. Defaults to 60.
      type: integer
      minimum: 0
      maximum: 31536000
      default: 60
    unreachableGraceSeconds:
      description: >-
        How long a member that does not answer uses up the budget. After that, the budget is
        reckoned over the others. Defaults to 120.
      type: integer
      minimum: 0
      maximum: 31536000
      default: 120

applyStrategy:
  description: How objects are written to a member, and what happens when they differ there.
  type: object
  default: {type: ClientSideApply}
  x-kubernetes-validations:
  - rule: self.type == 'ServerSideApply' || !has(self.serverSideApplyConfig) || !self.serverSideApplyConfig.force
    message: serverSideApplyConfig.force is only for the type ServerSideApply
  properties:
    type:
      description: |-
        Every write is a server-side apply; the type says what happens to fields that others manage.
        ClientSideApply (default): Lull takes them.
        ServerSideApply: Lull reports the conflict, unless serverSideApplyConfig.force is set.
        ReportDiff: Lull writes nothing, and reports how the member differs from the hub.
      type: string
      enum: [ClientSideApply, ServerSideApply, ReportDiff]
      default: ClientSideApply
    serverSideApplyConfig:
      description: Settings for the type ServerSideApply.
      type: object
      properties:
        force:
          description: Takes fields from other managers instead of reporting a conflict.
          type: boolean
          default: false
    whenToTakeOver:
      description: |-
        Whether Lull adopts an object that is already on the member.
        IfNoDiff (default): if it equals the hub's; otherwise the differences are reported.
        Always: yes, and it is overwritten.
        Never: no.
      type: string
      enum: [IfNoDiff, Always, Never]
      default: IfNoDiff
    whenToApply:
      description: |-
        What happens when a placed object is changed on the member.
        Always (default): it is repaired.
        IfNotDrifted: the drift is reported and left, until the hub's object changes.
      type: string
      enum: [Always, IfNotDrifted]
      default: Always
    whenToReplace:
      description: |-
        Whether an object is deleted and created again when one of its immutable fields changes.
        IfSafe (default): unless that loses data, a StatefulSet's Pods, or a Service's address for one that may be taken.
        Always: even then.
        Never: no; the object is reported as Immutable.
      type: string
      enum: [IfSafe, Always, Never]
      default: IfSafe
    comparisonOption:
      description: |-
        What counts as a difference, for take-over, drift and ReportDiff.
        PartialComparison (default): the fields that the hub sets.
        FullComparison: also those that only the member has.
      type: string
      enum: [PartialComparison, FullComparison]
      default: PartialComparison
    allowCoOwnership:
      description: Whether an object that has ownerReferences on the member may be adopted.
      type: boolean
      default: false
    ignoreFields:
      description: Fields that are set when an object is created, and then left to the member.
      type: array
      maxItems: 32
      items:
        type: object
        required: [kind, paths]
        properties:
          group: {$ref: group}
          kind: {$ref: kind}
          paths:
            description: JSON pointers, such as /spec/replicas. Write a slash within a key as ~1.
            type: array
            minItems: 1
            maxItems: 32
            items:
              $ref: pointer
              x-kubernetes-validations:
              - rule: "!(self in ['/apiVersion', '/kind', '/metadata', '/metadata/name', '/metadata/namespace'])"
                message: the fields that identify an object cannot be ignored

deleteStrategy:
  description: What is deleted on the members.
  type: object
  default: {}
  properties:
    propagationPolicy:
      description: |-
        What deleting the placement does.
        Delete (default): deletes the objects that Lull created.
        Abandon: removes only Lull's marks from them.
      type: string
      enum: [Delete, Abandon]
      default: Delete
    cascade:
      description: >-
        Whether Namespaces, CRDs, PersistentVolumes and PersistentVolumeClaims are deleted too.
        Deleting one of those destroys all that it holds, so by default they only lose Lull's marks,
        but for a bundle's Namespaces and CRDs that are empty. So does a custom resource that owns one.
      type: boolean
      default: false
    deleteAdopted:
      description: >-
        Whether objects that Lull adopted are deleted like those that it created. By default they
        only lose Lull's marks. An adopted Namespace is never deleted.
      type: boolean
      default: false
