# What the agent reports. Each field of the status records must be here, or the server drops it.

memberStatus:
  description: What the agent knows of the member. It is written only when it changes.
  type: object
  properties:
    conditions:
      $ref: conditions
      description: Ready says whether the agent is connected, and if not, why.
    kubernetesVersion: {type: string, description: The version of its API server.}
    clusterId: {type: string, description: "The UID of its kube-system namespace, by which Lull knows it."}
    properties:
      description: Quantities for property selectors and sorters, summed over its Nodes.
      type: object
      additionalProperties: {type: string}
    orphans:
      description: Objects with this hub's marks whose placement does not exist. They are never deleted.
      type: array
      items: {$ref: objectId}
    orphanTotal: {$ref: total}

placementStatus:
  description: How far the placement has come. Lists are capped; totals has their full lengths.
  type: object
  properties:
    observedGeneration: {type: integer, description: The generation that this describes.}
    conditions:
      $ref: conditions
      description: >-
        Scheduled: enough members were picked. Applied: every one of them has what the hub holds now.
        Available: its objects work there. Ready: all three hold. StatusMirrored, which Ready
        ignores: the status of its objects is copied to the originals.
    revision: {type: integer, description: The number of the newest revision of the content.}
    rollout: {$ref: rolloutStatus}
    history:
      description: The latest 20 stored revisions, oldest first.
      type: array
      items:
        type: object
        properties:
          revision: {type: integer, description: Its number.}
          created: {type: string, format: date-time, description: When it was made.}
          copyOf: {type: integer, description: The revision that an undo copied to make it.}
          released: {type: boolean, description: Whether it was proved and went to every member.}
    totals:
      description: Counts over everything, whether it is listed or not.
      type: object
      properties:
        selectedResources: {type: integer, description: Objects in the newest revision.}
        picked: {type: integer, description: Members that the scheduler picked.}
        refused: {type: integer, description: Members that the scheduler refused.}
        holding: {type: integer, description: Members that hold a revision.}
        updated: {type: integer, description: Picked members that are assigned the newest revision.}
        ready: {type: integer, description: Picked members on which their revision is applied and available.}
    selectedResources:
      description: The objects in the newest revision.
      type: array
      items: {$ref: objectId}
    skippedResources:
      description: The first 100 objects that a user made and selected, and that are not placed.
      type: array
      items:
        type: object
        properties:
          object: {$ref: objectId}
          message: {$ref: message}
    selectorProblems:
      description: The resource selectors that select nothing.
      type: array
      items:
        type: object
        properties:
          index: {type: integer, description: "The selector's position in spec.resourceSelectors, from 0."}
          reason: {type: string, description: "NotFound, NoMatch, Skipped, UnknownKind, WrongScope or InvalidEnvelope."}
          message: {$ref: message}
    decisions:
      description: Why the scheduler picked or refused each member.
      type: array
      items:
        type: object
        properties:
          clusterName: {$ref: clusterName}
          picked: {type: boolean, description: Whether it was picked.}
          reason: {$ref: reason}
          message: {$ref: message}
    placementStatuses:
      description: The state on each member that holds a revision.
      type: array
      items: {$ref: memberPlacementStatus}

rolloutStatus:
  description: Where the release stands.
  type: object
  properties:
    phase: {type: string, description: "Progressing, Waiting, AwaitingApproval, AwaitingRun, Paused, Held, Failed or Complete."}
    revision: {type: integer, description: The revision that members are being given.}
    previousRevision: {type: integer, description: The revision that an undo would bring back. 0 if there is none.}
    editPending: {type: boolean, description: Whether an edit on the hub waits for more before it becomes a revision.}
    command: {type: string, description: The command that moves things on.}
    undone:
      description: Present while members get an earlier revision in place of the hub's content.
      type: object
      properties:
        revision: {type: integer, description: The revision that has the hub's content.}
        automatic: {type: boolean, description: Whether the progress deadline caused it.}
    run: {type: string, description: The name of the update run.}
    stages:
      description: The stages of the release, in order.
      type: array
      items:
        type: object
        properties:
          name: {type: string, description: The stage's name.}
          phase: {type: string, description: "Pending, AwaitingApproval, Updating, Waiting or Complete."}
          clusters:
            description: Its first 20 members, in order.
            type: array
            items: {$ref: clusterName}
          total: {type: integer, description: How many members it has.}
          updated: {type: integer, description: How many of them have proved the revision.}
          waitUntil: {type: string, format: date-time, description: When its timed wait ends.}
          approvalRequest: {type: string, description: The name of the request that waits to be approved.}

memberPlacementStatus:
  type: object
  properties:
    clusterName: {$ref: clusterName}
    revision: {type: integer, description: The number of the revision that it holds.}
    assignedAt: {type: string, format: date-time, description: When what it is to hold last changed.}
    conditions: {$ref: conditions, description: Whether that revision is applied and available there.}
    failedPlacements:
      description: Objects that could not be applied, or are not available.
      type: array
      items:
        type: object
        properties:
          object: {$ref: objectId}
          reason: {$ref: reason}
          message: {$ref: message}
    failedTotal: {$ref: total}
    driftedPlacements: {$ref: differing, description: Placed objects that were changed on the member.}
    driftedTotal: {$ref: total}
    diffedPlacements: {$ref: differing, description: Objects on the member that are not Lull's and differ from the hub's.}
    diffedTotal: {$ref: total}
    skippedPlacements:
      description: Helm hooks that are not due, and objects that the last change released in place of deleting them.
      type: array
      items:
        type: object
        properties:
          object: {$ref: objectId}
          reason: {$ref: reason}
          message: {$ref: message}
    skippedTotal: {$ref: total}
    workloads:
      description: Its first 20 Deployments, StatefulSets, DaemonSets and ReplicaSets, the unavailable ones first.
      type: array
      items:
        type: object
        properties:
          object: {$ref: objectId}
          wanted: {type: integer, description: How many replicas it should have on this member.}
          ready: {type: integer, description: "How many of them are ready, of any revision."}
          updated: {type: integer, description: "How many have its current Pod template, ready or not."}
          message: {type: string, description: Why it is not available.}
    workloadTotal: {$ref: total}
    backReportedStatuses:
      description: The status of its objects, if reportBackStrategy mirrors to WorkAPI.
      type: array
      items:
        type: object
        properties:
          object: {$ref: objectId}
          observedStatus: {type: object, x-kubernetes-preserve-unknown-fields: true, description: As the member has it.}
    backReportedTotal: {$ref: total}

differing:
  type: array
  items:
    type: object
    properties:
      object: {$ref: objectId}
      total: {type: integer, description: "How many differences it has, listed or not."}
      differences:
        description: The first differences. For a Secret they have no values.
        type: array
        items:
          type: object
          properties:
            path: {type: string, description: A JSON pointer to the field.}
            valueInHub: {type: string, description: "The wanted value; of a long one, the part that differs. Absent if the hub lacks the field."}
            valueInMember: {type: string, description: "The member's value; of a long one, the part that differs. Absent if it lacks the field."}

objectId:
  description: Names an object.
  type: object
  properties:
    group: {type: string, description: The API group. Absent for the core group.}
    version: {type: string, description: The API version.}
    kind: {type: string, description: The kind.}
    namespace: {type: string, description: The namespace. Absent for a cluster-scoped object.}
    name: {type: string, description: The name.}

clusterName: {type: string, description: The MemberCluster's name.}
total: {type: integer, description: The full length of the list of the same name. Absent if 0.}
