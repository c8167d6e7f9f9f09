# The kinds that steer a placement: stages, approvals, evictions and disruption budgets.

clusterStagedUpdateStrategy:
  $ref: updateStrategy
  description: The stages in which a ClusterResourcePlacement's revisions reach its members.

stagedUpdateStrategy:
  $ref: updateStrategy
  description: The stages in which the revisions of a ResourcePlacement in this namespace reach its members.

updateStrategy:
  type: object
  required: [spec]
  properties:
    spec: {$ref: stages}

stages:
  description: The stages. A release keeps them as they were when it began.
  type: object
  required: [stages]
  properties:
    stages:
      description: In order. Every picked member must be in one.
      type: array
      minItems: 1
      maxItems: 31
      x-kubernetes-list-type: map
      x-kubernetes-list-map-keys: [name]
      items:
        type: object
        required: [name]
        properties:
          name:
            description: The stage's name, in small letters, digits and hyphens.
            type: string
            maxLength: 63
            pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'
          labelSelector:
            $ref: labelSelector
            description: Selects the stage's members. An empty one selects all, and without one it has none.
          sortingLabelKey:
            $ref: labelKey
            description: A member label with whole numbers, which orders the stage. By default names do.
          maxConcurrency:
            description: >-
              How many members of the stage are updated together: a number, or a percentage that is
              rounded down to at least 1. Defaults to 1.
            x-kubernetes-int-or-string: true
            anyOf: [{type: integer}, {type: string}]
            minimum: 1
            maximum: 999999999
            pattern: '^(100|[1-9][0-9]?)%$'
            default: 1
          beforeStageTasks:
            description: An approval that the stage waits for.
            type: array
            maxItems: 1
            items: {$ref: stageTask}
            x-kubernetes-validations:
            - rule: self.all(t, t.type == 'Approval')
              message: only an Approval can come before a stage
          afterStageTasks:
            description: What must happen once the stage's members are updated. The tasks run side by side.
            type: array
            maxItems: 2
            x-kubernetes-list-type: map
            x-kubernetes-list-map-keys: [type]
            items: {$ref: stageTask}

stageTask:
  type: object
  required: [type]
  x-kubernetes-validations:
  - rule: has(self.waitTime) == (self.type == 'TimedWait')
    message: a TimedWait needs a waitTime, and an Approval takes none
  properties:
    type: {type: string, enum: [TimedWait, Approval], description: What the task waits for.}
    waitTime:
      description: How long a TimedWait lasts, such as 90s or 1h30m.
      type: string
      maxLength: 40
      pattern: '^(0|([0-9]{1,6}(\.[0-9]{1,6})?[hms]){1,3})$'

clusterStagedUpdateRun:
  $ref: updateRun
  description: Releases one revision of a ClusterResourcePlacement whose strategy.type is External.

stagedUpdateRun:
  $ref: updateRun
  description: Releases one revision of a ResourcePlacement in this namespace whose strategy.type is External.

updateRun:
  type: object
  required: [spec]
  x-kubernetes-validations:
  - rule: size(self.metadata.name) < 128
    message: the name of a run has at most 127 characters
  properties:
    spec:
      description: What to release, and how. Only state can be changed.
      type: object
      required: [placementName, stagedRolloutStrategyName]
      x-kubernetes-validations:
      - rule: >-
          self.placementName == oldSelf.placementName &&
          self.stagedRolloutStrategyName == oldSelf.stagedRolloutStrategyName &&
          self.resourceSnapshotIndex == oldSelf.resourceSnapshotIndex
        message: only state can be changed; create another run
      - rule: self.state == oldSelf.state || self.state == 'Run' || (self.state == 'Stop' && oldSelf.state == 'Run')
        message: state goes from Initialize to Run, and then between Run and Stop
      properties:
        placementName: {$ref: name, description: The placement's name.}
        resourceSnapshotIndex:
          description: The revision's number less one, so "0" is the first. By default, what the hub holds now.
          type: string
          default: ""
          maxLength: 15
          pattern: '^[0-9]*$'
        stagedRolloutStrategyName: {$ref: name, description: The staged update strategy's name.}
        state:
          description: |-
            Initialize (default): fixes the revision and the stages, and changes no member.
            Run: starts or resumes, and ends any other run of the placement.
            Stop: gives the revision to no further member.
          type: string
          enum: [Initialize, Run, Stop]
          default: Initialize
    status:
      description: How far the run has come.
      type: object
      properties:
        conditions:
          $ref: conditions
          description: Initialized, Progressing once it has started, and Succeeded once it is over.
        resourceSnapshotIndexUsed: {type: string, description: The revision's number less one.}
        policySnapshotIndexUsed: {type: string, description: Never set. It lets a run that KubeFleet exported be applied.}
        appliedStrategy:
          type: object
          x-kubernetes-preserve-unknown-fields: true
          description: Never set. It lets a run that KubeFleet exported be applied.
        policyObservedClusterCount: {type: integer, description: The number of picked members.}
        stagedUpdateStrategySnapshot: {$ref: stages}
        stagesStatus:
          description: The stages, in order.
          type: array
          items: {$ref: stageStatus}
        deletionStageStatus:
          $ref: stageStatus
          description: The members that are no longer picked. They are cleared after the last stage.

stageStatus:
  type: object
  properties:
    stageName: {type: string, description: The stage's name.}
    clusters:
      description: Its first 100 members, in order.
      type: array
      items:
        type: object
        properties:
          clusterName: {$ref: clusterName}
          conditions: {$ref: conditions, description: "Started once it has the revision, and Succeeded once it has proved it."}
    beforeStageTaskStatus: {$ref: taskStatuses, description: The tasks before the stage.}
    afterStageTaskStatus: {$ref: taskStatuses, description: The tasks after the stage.}
    startTime: {type: string, format: date-time, description: When its updates began.}
    endTime: {type: string, format: date-time, description: When its last task ended.}
    conditions: {$ref: conditions, description: "Progressing once it is reached, and Succeeded once it has ended."}

taskStatuses:
  type: array
  items:
    type: object
    properties:
      type: {type: string, description: TimedWait or Approval.}
      approvalRequestName: {type: string, description: The name of an Approval's request.}
      conditions: {$ref: conditions, description: "ApprovalRequestCreated and ApprovalRequestApproved, or WaitTimeElapsed."}

clusterApprovalRequest:
  $ref: approval
  description: Asks whether a ClusterResourcePlacement's release may go on. Answer with "lull rollout approve".

approvalRequest:
  $ref: approval
  description: Asks whether a ResourcePlacement's release may go on. Answer with "lull rollout approve".

approval:
  type: object
  required: [spec]
  properties:
    spec:
      description: What the request is about. The agent writes it.
      type: object
      required: [parentStageRollout, targetStage]
      x-kubernetes-validations:
      - rule: self == oldSelf
        message: the spec of an approval request is immutable
      properties:
        parentStageRollout: {$ref: name, description: "The run's name, or the placement's and the revision's number."}
        targetStage: {$ref: name, description: The stage's name.}
    status:
      description: The answer.
      type: object
      properties:
        conditions:
          $ref: conditions
          description: A user sets Approved to True. The agent adds ApprovalAccepted, and then it cannot be taken back.

clusterResourcePlacementEviction:
  description: >-
    Moves a ClusterResourcePlacement off one member, once. Cordon the member first, or it may be
    picked again.
  type: object
  required: [spec]
  properties:
    spec:
      description: Which placement, and which member.
      type: object
      required: [placementName, clusterName]
      x-kubernetes-validations:
      - rule: self == oldSelf
        message: the spec of an eviction is immutable
      properties:
        placementName: {$ref: name, description: The placement's name.}
        clusterName: {$ref: name, description: The MemberCluster's name.}
    status:
      description: What came of it.
      type: object
      properties:
        conditions:
          $ref: conditions
          description: Valid, and Executed, which is Unknown until the member is cleared.

clusterResourcePlacementDisruptionBudget:
  description: Limits the evictions and drains of the ClusterResourcePlacement that has the same name.
  type: object
  required: [spec]
  properties:
    spec:
      description: One of two limits. A percentage is of numberOfClusters, and is rounded up.
      type: object
      x-kubernetes-validations:
      - rule: "!has(self.maxUnavailable) || !has(self.minAvailable)"
        message: give maxUnavailable or minAvailable, not both
      properties:
        maxUnavailable:
          $ref: countOrPercent
          description: How many members may be unavailable or leaving. Only for PickN.
        minAvailable:
          $ref: countOrPercent
          description: How many members must stay available. For PickAll it must be a number.
