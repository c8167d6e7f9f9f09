---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: memberclusters.fleet.lull.dev
spec:
  group: fleet.lull.dev
  scope: Cluster
  names:
    kind: MemberCluster
    singular: membercluster
    plural: memberclusters
    shortNames:
    - member
    categories:
    - fleet
    - lull
  versions:
  - name: v1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: Ready
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].status
    - name: Reason
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].reason
    - name: Mode
      type: string
      jsonPath: .spec.mode
    - name: Version
      type: string
      jsonPath: .status.kubernetesVersion
    - name: Nodes
      type: string
      jsonPath: .status.properties.kubernetes-fleet\.io/node-count
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    - name: Message
      type: string
      priority: 1
      jsonPath: .status.conditions[?(@.type=="Ready")].message
    subresources:
      status: {}
    schema:
      openAPIV3Schema:
        description: A cluster that Lull places objects on. Either the hub reaches it with a kubeconfig,
          or an agent there pulls from the hub. Placements select members by their labels, which always
          include kubernetes-fleet.io/member-name. Deleting a MemberCluster leaves the placed objects
          where they are.
        type: object
        required:
        - spec
        properties:
          status:
            description: What the agent knows of the member. It is written only when it changes.
            type: object
            properties:
              conditions:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - type
                items:
                  type: object
                  required:
                  - type
                  - status
                  properties:
                    type:
                      type: string
                      description: What the condition is about.
                    status:
                      type: string
                      enum:
                      - 'True'
                      - 'False'
                      - Unknown
                      description: Whether it holds.
                    reason:
                      type: string
                      description: The cause as one word, for programs.
                    message:
                      type: string
                      description: The cause as a sentence, for people.
                    observedGeneration:
                      type: integer
                      description: The generation that it describes.
                    lastTransitionTime:
                      type: string
                      format: date-time
                      description: When its status last changed.
                description: Ready says whether the agent is connected, and if not, why.
              kubernetesVersion:
                type: string
                description: The version of its API server.
              clusterId:
                type: string
                description: The UID of its kube-system namespace, by which Lull knows it.
              properties:
                description: Quantities for property selectors and sorters, summed over its Nodes.
                type: object
                additionalProperties:
                  type: string
              orphans:
                description: Objects with this hub's marks whose placement does not exist. They are never
                  deleted.
                type: array
                items:
                  description: Names an object.
                  type: object
                  properties:
                    group:
                      type: string
                      description: The API group. Absent for the core group.
                    version:
                      type: string
                      description: The API version.
                    kind:
                      type: string
                      description: The kind.
                    namespace:
                      type: string
                      description: The namespace. Absent for a cluster-scoped object.
                    name:
                      type: string
                      description: The name.
              orphanTotal:
                type: integer
                description: The full length of the list of the same name. Absent if 0.
          spec:
            description: How to reach the member, and what the scheduler should know of it.
            type: object
            x-kubernetes-validations:
            - rule: (self.mode == 'Push') == has(self.kubeconfigSecret)
              message: Push needs kubeconfigSecret, and Pull takes none
            properties:
              mode:
                description: |-
                  Push (default): the hub connects to the member.
                  Pull: an agent on the member connects to the hub.
                type: string
                enum:
                - Push
                - Pull
                maxLength: 4
                default: Push
              kubeconfigSecret:
                description: The Secret, in the agent's namespace, with the member's kubeconfig. That
                  must name an https server and hold its CA and its token or client certificate inline.
                  An exec plugin runs only if the agent's configuration lists it.
                type: object
                required:
                - name
                properties:
                  name:
                    type: string
                    minLength: 1
                    maxLength: 253
                    description: The Secret's name.
                  key:
                    type: string
                    minLength: 1
                    maxLength: 253
                    default: kubeconfig
                    description: The entry that holds the kubeconfig. Defaults to kubeconfig.
              taints:
                description: Keep away the placements that do not tolerate them. They do not affect PickFixed.
                type: array
                maxItems: 100
                items:
                  type: object
                  required:
                  - key
                  properties:
                    key:
                      type: string
                      maxLength: 317
                      pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                      description: What a toleration's key must equal.
                    value:
                      type: string
                      maxLength: 63
                      description: What a toleration's value must equal.
                    effect:
                      description: |-
                        NoSchedule (default): the member is not picked, and keeps the placements that it has.
                        NoExecute: those move to other members too.
                      type: string
                      enum:
                      - NoSchedule
                      - NoExecute
                      default: NoSchedule
              properties:
                description: 'Quantities for property selectors and sorters, such as example.com/cost:
                  "0.02". Quote a decimal. One that is declared here beats one of the same name in status.properties.'
                type: object
                maxProperties: 100
                additionalProperties:
                  x-kubernetes-int-or-string: true
                  anyOf:
                  - type: integer
                  - type: string
                  pattern: ^([+-]?(?:[0-9]{1,30}(?:[.][0-9]{0,30})?|[.][0-9]{1,30}))([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterresourceplacements.fleet.lull.dev
spec:
  group: fleet.lull.dev
  scope: Cluster
  names:
    kind: ClusterResourcePlacement
    singular: clusterresourceplacement
    plural: clusterresourceplacements
    shortNames:
    - crp
    categories:
    - fleet
    - lull
  versions:
  - name: v1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: Ready
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].status
    - name: Reason
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].reason
    - name: Picked
      type: integer
      jsonPath: .status.totals.picked
    - name: Updated
      type: integer
      jsonPath: .status.totals.updated
    - name: Available
      type: integer
      jsonPath: .status.totals.ready
    - name: Objects
      type: integer
      jsonPath: .status.totals.selectedResources
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    - name: Type
      type: string
      priority: 1
      jsonPath: .spec.policy.placementType
    - name: Revision
      type: integer
      priority: 1
      jsonPath: .status.revision
    - name: Phase
      type: string
      priority: 1
      jsonPath: .status.rollout.phase
    - name: Suspended
      type: boolean
      priority: 1
      jsonPath: .spec.suspend
    - name: Message
      type: string
      priority: 1
      jsonPath: .status.conditions[?(@.type=="Ready")].message
    subresources:
      status: {}
    schema:
      openAPIV3Schema:
        type: object
        required:
        - spec
        properties:
          status:
            description: How far the placement has come. Lists are capped; totals has their full lengths.
            type: object
            properties:
              observedGeneration:
                type: integer
                description: The generation that this describes.
              conditions:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - type
                items:
                  type: object
                  required:
                  - type
                  - status
                  properties:
                    type:
                      type: string
                      description: What the condition is about.
                    status:
                      type: string
                      enum:
                      - 'True'
                      - 'False'
                      - Unknown
                      description: Whether it holds.
                    reason:
                      type: string
                      description: The cause as one word, for programs.
                    message:
                      type: string
                      description: The cause as a sentence, for people.
                    observedGeneration:
                      type: integer
                      description: The generation that it describes.
                    lastTransitionTime:
                      type: string
                      format: date-time
                      description: When its status last changed.
                description: 'Scheduled: enough members were picked. Applied: every one of them has what
                  the hub holds now. Available: its objects work there. Ready: all three hold. StatusMirrored,
                  which Ready ignores: the status of its objects is copied to the originals.'
              revision:
                type: integer
                description: The number of the newest revision of the content.
              rollout:
                description: Where the release stands.
                type: object
                properties:
                  phase:
                    type: string
                    description: Progressing, Waiting, AwaitingApproval, AwaitingRun, Paused, Held, Failed
                      or Complete.
                  revision:
                    type: integer
                    description: The revision that members are being given.
                  previousRevision:
                    type: integer
                    description: The revision that an undo would bring back. 0 if there is none.
                  editPending:
                    type: boolean
                    description: Whether an edit on the hub waits for more before it becomes a revision.
                  command:
                    type: string
                    description: The command that moves things on.
                  undone:
                    description: Present while members get an earlier revision in place of the hub's content.
                    type: object
                    properties:
                      revision:
                        type: integer
                        description: The revision that has the hub's content.
                      automatic:
                        type: boolean
                        description: Whether the progress deadline caused it.
                  run:
                    type: string
                    description: The name of the update run.
                  stages:
                    description: The stages of the release, in order.
                    type: array
                    items:
                      type: object
                      properties:
                        name:
                          type: string
                          description: The stage's name.
                        phase:
                          type: string
                          description: Pending, AwaitingApproval, Updating, Waiting or Complete.
                        clusters:
                          description: Its first 20 members, in order.
                          type: array
                          items:
                            type: string
                            description: The MemberCluster's name.
                        total:
                          type: integer
                          description: How many members it has.
                        updated:
                          type: integer
                          description: How many of them have proved the revision.
                        waitUntil:
                          type: string
                          format: date-time
                          description: When its timed wait ends.
                        approvalRequest:
                          type: string
                          description: The name of the request that waits to be approved.
              history:
                description: The latest 20 stored revisions, oldest first.
                type: array
                items:
                  type: object
                  properties:
                    revision:
                      type: integer
                      description: Its number.
                    created:
                      type: string
                      format: date-time
                      description: When it was made.
                    copyOf:
                      type: integer
                      description: The revision that an undo copied to make it.
                    released:
                      type: boolean
                      description: Whether it was proved and went to every member.
              totals:
                description: Counts over everything, whether it is listed or not.
                type: object
                properties:
                  selectedResources:
                    type: integer
                    description: Objects in the newest revision.
                  picked:
                    type: integer
                    description: Members that the scheduler picked.
                  refused:
                    type: integer
                    description: Members that the scheduler refused.
                  holding:
                    type: integer
                    description: Members that hold a revision.
                  updated:
                    type: integer
                    description: Picked members that are assigned the newest revision.
                  ready:
                    type: integer
                    description: Picked members on which their revision is applied and available.
              selectedResources:
                description: The objects in the newest revision.
                type: array
                items:
                  description: Names an object.
                  type: object
                  properties:
                    group:
                      type: string
                      description: The API group. Absent for the core group.
                    version:
                      type: string
                      description: The API version.
                    kind:
                      type: string
                      description: The kind.
                    namespace:
                      type: string
                      description: The namespace. Absent for a cluster-scoped object.
                    name:
                      type: string
                      description: The name.
              skippedResources:
                description: The first 100 objects that a user made and selected, and that are not placed.
                type: array
                items:
                  type: object
                  properties:
                    object:
                      description: Names an object.
                      type: object
                      properties:
                        group:
                          type: string
                          description: The API group. Absent for the core group.
                        version:
                          type: string
                          description: The API version.
                        kind:
                          type: string
                          description: The kind.
                        namespace:
                          type: string
                          description: The namespace. Absent for a cluster-scoped object.
                        name:
                          type: string
                          description: The name.
                    message:
                      type: string
                      description: The cause as a sentence, for people.
              selectorProblems:
                description: The resource selectors that select nothing.
                type: array
                items:
                  type: object
                  properties:
                    index:
                      type: integer
                      description: The selector's position in spec.resourceSelectors, from 0.
                    reason:
                      type: string
                      description: NotFound, NoMatch, Skipped, UnknownKind, WrongScope or InvalidEnvelope.
                    message:
                      type: string
                      description: The cause as a sentence, for people.
              decisions:
                description: Why the scheduler picked or refused each member.
                type: array
                items:
                  type: object
                  properties:
                    clusterName:
                      type: string
                      description: The MemberCluster's name.
                    picked:
                      type: boolean
                      description: Whether it was picked.
                    reason:
                      type: string
                      description: The cause as one word, for programs.
                    message:
                      type: string
                      description: The cause as a sentence, for people.
              placementStatuses:
                description: The state on each member that holds a revision.
                type: array
                items:
                  type: object
                  properties:
                    clusterName:
                      type: string
                      description: The MemberCluster's name.
                    revision:
                      type: integer
                      description: The number of the revision that it holds.
                    assignedAt:
                      type: string
                      format: date-time
                      description: When what it is to hold last changed.
                    conditions:
                      type: array
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys:
                      - type
                      items:
                        type: object
                        required:
                        - type
                        - status
                        properties:
                          type:
                            type: string
                            description: What the condition is about.
                          status:
                            type: string
                            enum:
                            - 'True'
                            - 'False'
                            - Unknown
                            description: Whether it holds.
                          reason:
                            type: string
                            description: The cause as one word, for programs.
                          message:
                            type: string
                            description: The cause as a sentence, for people.
                          observedGeneration:
                            type: integer
                            description: The generation that it describes.
                          lastTransitionTime:
                            type: string
                            format: date-time
                            description: When its status last changed.
                      description: Whether that revision is applied and available there.
                    failedPlacements:
                      description: Objects that could not be applied, or are not available.
                      type: array
                      items:
                        type: object
                        properties:
                          object:
                            description: Names an object.
                            type: object
                            properties:
                              group:
                                type: string
                                description: The API group. Absent for the core group.
                              version:
                                type: string
                                description: The API version.
                              kind:
                                type: string
                                description: The kind.
                              namespace:
                                type: string
                                description: The namespace. Absent for a cluster-scoped object.
                              name:
                                type: string
                                description: The name.
                          reason:
                            type: string
                            description: The cause as one word, for programs.
                          message:
                            type: string
                            description: The cause as a sentence, for people.
                    failedTotal:
                      type: integer
                      description: The full length of the list of the same name. Absent if 0.
                    driftedPlacements:
                      type: array
                      items:
                        type: object
                        properties:
                          object:
                            description: Names an object.
                            type: object
                            properties:
                              group:
                                type: string
                                description: The API group. Absent for the core group.
                              version:
                                type: string
                                description: The API version.
                              kind:
                                type: string
                                description: The kind.
                              namespace:
                                type: string
                                description: The namespace. Absent for a cluster-scoped object.
                              name:
                                type: string
                                description: The name.
                          total:
                            type: integer
                            description: How many differences it has, listed or not.
                          differences:
                            description: The first differences. For a Secret they have no values.
                            type: array
                            items:
                              type: object
                              properties:
                                path:
                                  type: string
                                  description: A JSON pointer to the field.
                                valueInHub:
                                  type: string
                                  description: The wanted value; of a long one, the part that differs.
                                    Absent if the hub lacks the field.
                                valueInMember:
                                  type: string
                                  description: The member's value; of a long one, the part that differs.
                                    Absent if it lacks the field.
                      description: Placed objects that were changed on the member.
                    driftedTotal:
                      type: integer
                      description: The full length of the list of the same name. Absent if 0.
                    diffedPlacements:
                      type: array
                      items:
                        type: object
                        properties:
                          object:
                            description: Names an object.
                            type: object
                            properties:
                              group:
                                type: string
                                description: The API group. Absent for the core group.
                              version:
                                type: string
                                description: The API version.
                              kind:
                                type: string
                                description: The kind.
                              namespace:
                                type: string
                                description: The namespace. Absent for a cluster-scoped object.
                              name:
                                type: string
                                description: The name.
                          total:
                            type: integer
                            description: How many differences it has, listed or not.
                          differences:
                            description: The first differences. For a Secret they have no values.
                            type: array
                            items:
                              type: object
                              properties:
                                path:
                                  type: string
                                  description: A JSON pointer to the field.
                                valueInHub:
                                  type: string
                                  description: The wanted value; of a long one, the part that differs.
                                    Absent if the hub lacks the field.
                                valueInMember:
                                  type: string
                                  description: The member's value; of a long one, the part that differs.
                                    Absent if it lacks the field.
                      description: Objects on the member that are not Lull's and differ from the hub's.
                    diffedTotal:
                      type: integer
                      description: The full length of the list of the same name. Absent if 0.
                    skippedPlacements:
                      description: Helm hooks that are not due, and objects that the last change released
                        in place of deleting them.
                      type: array
                      items:
                        type: object
                        properties:
                          object:
                            description: Names an object.
                            type: object
                            properties:
                              group:
                                type: string
                                description: The API group. Absent for the core group.
                              version:
                                type: string
                                description: The API version.
                              kind:
                                type: string
                                description: The kind.
                              namespace:
                                type: string
                                description: The namespace. Absent for a cluster-scoped object.
                              name:
                                type: string
                                description: The name.
                          reason:
                            type: string
                            description: The cause as one word, for programs.
                          message:
                            type: string
                            description: The cause as a sentence, for people.
                    skippedTotal:
                      type: integer
                      description: The full length of the list of the same name. Absent if 0.
                    workloads:
                      description: Its first 20 Deployments, StatefulSets, DaemonSets and ReplicaSets,
                        the unavailable ones first.
                      type: array
                      items:
                        type: object
                        properties:
                          object:
                            description: Names an object.
                            type: object
                            properties:
                              group:
                                type: string
                                description: The API group. Absent for the core group.
                              version:
                                type: string
                                description: The API version.
                              kind:
                                type: string
                                description: The kind.
                              namespace:
                                type: string
                                description: The namespace. Absent for a cluster-scoped object.
                              name:
                                type: string
                                description: The name.
                          wanted:
                            type: integer
                            description: How many replicas it should have on this member.
                          ready:
                            type: integer
                            description: How many of them are ready, of any revision.
                          updated:
                            type: integer
                            description: How many have its current Pod template, ready or not.
                          message:
                            type: string
                            description: Why it is not available.
                    workloadTotal:
                      type: integer
                      description: The full length of the list of the same name. Absent if 0.
                    backReportedStatuses:
                      description: The status of its objects, if reportBackStrategy mirrors to WorkAPI.
                      type: array
                      items:
                        type: object
                        properties:
                          object:
                            description: Names an object.
                            type: object
                            properties:
                              group:
                                type: string
                                description: The API group. Absent for the core group.
                              version:
                                type: string
                                description: The API version.
                              kind:
                                type: string
                                description: The kind.
                              namespace:
                                type: string
                                description: The namespace. Absent for a cluster-scoped object.
                              name:
                                type: string
                                description: The name.
                          observedStatus:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            description: As the member has it.
                    backReportedTotal:
                      type: integer
                      description: The full length of the list of the same name. Absent if 0.
          spec:
            description: What to place, where, and how.
            type: object
            x-kubernetes-validations:
            - rule: '!has(self.failover) || (has(self.policy) && self.policy.placementType == ''PickN'')'
              message: only PickN can fail over
            - rule: '!has(self.strategy.reportBackStrategy) || self.strategy.reportBackStrategy.type !=
                ''Mirror'' || !has(self.strategy.reportBackStrategy.destination) || self.strategy.reportBackStrategy.destination
                != ''OriginalResource'' || (has(self.policy) && (has(self.policy.clusterNames) && size(self.policy.clusterNames)
                == 1 || has(self.policy.numberOfClusters) && self.policy.numberOfClusters == 1))'
              message: OriginalResource needs a policy that picks one member, by PickFixed or PickN
            properties:
              resourceSelectors:
                description: 'The hub objects to place: all that any selector finds. A ClusterResourcePlacement
                  selects cluster-scoped kinds, a ResourcePlacement kinds in its own namespace. Pods,
                  Nodes, Events, Leases, objects that a controller owns, and the namespaces default and
                  kube-* are never placed. A selector that finds nothing is listed in status.selectorProblems.'
                type: array
                minItems: 1
                maxItems: 100
                x-kubernetes-validations:
                - rule: self.all(s, s.selectionScope != 'NamespaceWithResourceSelectors') || self.exists_one(s,
                    s.group == '' && s.kind == 'Namespace')
                  message: with NamespaceWithResourceSelectors there must be exactly one Namespace selector
                items:
                  type: object
                  required:
                  - version
                  - kind
                  x-kubernetes-validations:
                  - rule: '!has(self.labelSelector) || !has(self.name) || self.name == '''''
                    message: give a name or a labelSelector, not both
                  - rule: self.selectionScope == 'NamespaceWithResources' || (self.group == '' && self.kind
                      == 'Namespace')
                    message: selectionScope is only for the kind Namespace
                  - rule: self.selectionScope != 'NamespaceWithResourceSelectors' || (has(self.name) &&
                      self.name != '')
                    message: NamespaceWithResourceSelectors needs the Namespace's name
                  properties:
                    group:
                      description: The API group, such as apps. Empty for the core group.
                      type: string
                      default: ''
                      maxLength: 253
                      pattern: ^[-a-z0-9.]*$
                    version:
                      description: The API version without the group, such as v1.
                      type: string
                      maxLength: 63
                      pattern: ^[a-z][-a-z0-9]*$
                    kind:
                      description: The kind, such as Deployment.
                      type: string
                      maxLength: 63
                      pattern: ^[A-Za-z][-A-Za-z0-9]*$
                    name:
                      description: Selects one object. With neither name nor labelSelector, all of the
                        kind are selected.
                      type: string
                      maxLength: 253
                    labelSelector:
                      type: object
                      x-kubernetes-map-type: atomic
                      properties:
                        matchLabels:
                          description: Labels that must all be present, with these values.
                          type: object
                          maxProperties: 100
                          additionalProperties:
                            type: string
                            maxLength: 63
                        matchExpressions:
                          description: Requirements that must all be met.
                          type: array
                          maxItems: 100
                          items:
                            type: object
                            required:
                            - key
                            - operator
                            x-kubernetes-validations:
                            - rule: (self.operator == 'In' || self.operator == 'NotIn') == (has(self.values)
                                && size(self.values) > 0)
                              message: In and NotIn need values; Exists and DoesNotExist take none
                            properties:
                              key:
                                type: string
                                maxLength: 317
                                pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                                description: The label's key.
                              operator:
                                description: How the label must stand to the values.
                                type: string
                                enum:
                                - In
                                - NotIn
                                - Exists
                                - DoesNotExist
                              values:
                                description: The values for In and NotIn.
                                type: array
                                maxItems: 1000
                                items:
                                  type: string
                                  maxLength: 63
                      description: Selects the objects with these labels.
                    selectionScope:
                      description: |-
                        What comes with a selected Namespace.
                        NamespaceWithResources (default): everything inside it.
                        NamespaceOnly: nothing.
                        NamespaceWithResourceSelectors: what the other selectors find inside it. This must then be the only Namespace selector, and have a name.
                      type: string
                      enum:
                      - NamespaceWithResources
                      - NamespaceOnly
                      - NamespaceWithResourceSelectors
                      default: NamespaceWithResources
              bundle:
                description: The objects that "lull apply" has stored for this ClusterResourcePlacement,
                  which are placed beside those that it selects. That command writes the field; leave
                  it out of your own manifests.
                type: object
                required:
                - id
                properties:
                  id:
                    description: Names the Secrets that hold the objects. It is random.
                    type: string
                    pattern: ^[0-9a-f]{32}$
                  defaultNamespace:
                    description: Where objects that name no namespace go, unless the next apply names
                      another.
                    type: string
                    maxLength: 63
              policy:
                description: 'Which members get the objects; by default all that are Ready and untainted.
                  Picks are sticky: no change to a member''s labels, properties, taints or health moves
                  one. Editing the policy, other than its numberOfClusters, picks afresh. status.decisions
                  has the reason for each member.'
                type: object
                default:
                  placementType: PickAll
                x-kubernetes-validations:
                - rule: (self.placementType == 'PickFixed') == (has(self.clusterNames) && size(self.clusterNames)
                    > 0)
                  message: PickFixed needs clusterNames, and no other placementType takes them
                - rule: (self.placementType == 'PickN') == has(self.numberOfClusters)
                  message: PickN needs numberOfClusters, and no other placementType takes it
                - rule: self.placementType != 'PickFixed' || !has(self.affinity)
                  message: PickFixed takes no affinity
                - rule: self.placementType != 'PickFixed' || !has(self.tolerations) || size(self.tolerations)
                    == 0
                  message: PickFixed takes no tolerations; it ignores taints
                - rule: self.placementType == 'PickN' || !has(self.topologySpreadConstraints) || size(self.topologySpreadConstraints)
                    == 0
                  message: only PickN takes topologySpreadConstraints
                - rule: self.placementType == 'PickN' || !has(self.affinity) || !has(self.affinity.clusterAffinity)
                    || !has(self.affinity.clusterAffinity.preferredDuringSchedulingIgnoredDuringExecution)
                    || size(self.affinity.clusterAffinity.preferredDuringSchedulingIgnoredDuringExecution)
                    == 0
                  message: only PickN takes preferredDuringSchedulingIgnoredDuringExecution
                properties:
                  placementType:
                    description: |-
                      How members are picked. It cannot be changed.
                      PickAll (default): every member that meets the required affinity and whose taints are tolerated.
                      PickN: the best numberOfClusters of those, by spread, then affinity score, then being picked already, then greatest name.
                      PickFixed: the members in clusterNames, whatever their taints.
                    type: string
                    enum:
                    - PickAll
                    - PickN
                    - PickFixed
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
                    items:
                      type: string
                      minLength: 1
                      maxLength: 253
                  numberOfClusters:
                    description: How many members PickN picks. Raising it only adds members; lowering
                      it drops those with the lowest scores.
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
                          requiredDuringSchedulingIgnoredDuringExecution:
                            description: What a member must be when it is picked. It stays picked if that
                              changes later.
                            type: object
                            properties:
                              clusterSelectorTerms:
                                description: A member must match any one term, in all its parts. With
                                  no terms, every member passes.
                                type: array
                                maxItems: 10
                                items:
                                  type: object
                                  properties:
                                    labelSelector:
                                      type: object
                                      x-kubernetes-map-type: atomic
                                      properties:
                                        matchLabels:
                                          description: Labels that must all be present, with these values.
                                          type: object
                                          maxProperties: 100
                                          additionalProperties:
                                            type: string
                                            maxLength: 63
                                        matchExpressions:
                                          description: Requirements that must all be met.
                                          type: array
                                          maxItems: 100
                                          items:
                                            type: object
                                            required:
                                            - key
                                            - operator
                                            x-kubernetes-validations:
                                            - rule: (self.operator == 'In' || self.operator == 'NotIn')
                                                == (has(self.values) && size(self.values) > 0)
                                              message: In and NotIn need values; Exists and DoesNotExist
                                                take none
                                            properties:
                                              key:
                                                type: string
                                                maxLength: 317
                                                pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                                                description: The label's key.
                                              operator:
                                                description: How the label must stand to the values.
                                                type: string
                                                enum:
                                                - In
                                                - NotIn
                                                - Exists
                                                - DoesNotExist
                                              values:
                                                description: The values for In and NotIn.
                                                type: array
                                                maxItems: 1000
                                                items:
                                                  type: string
                                                  maxLength: 63
                                      description: The labels that the MemberCluster must have.
                                    propertySelector:
                                      description: The properties that the member must have.
                                      type: object
                                      required:
                                      - matchExpressions
                                      properties:
                                        matchExpressions:
                                          description: Requirements that must all be met. A missing property
                                            meets none, not even Ne.
                                          type: array
                                          maxItems: 100
                                          items:
                                            type: object
                                            required:
                                            - name
                                            - operator
                                            - values
                                            properties:
                                              name:
                                                type: string
                                                maxLength: 317
                                                pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                                                description: A key of a member's spec.properties or status.properties,
                                                  such as kubernetes-fleet.io/node-count or resources.kubernetes-fleet.io/allocatable-cpu.
                                              operator:
                                                description: The property must be greater than (Gt), at
                                                  least (Ge), equal to (Eq), other than (Ne), less than
                                                  (Lt) or at most (Le) the value.
                                                type: string
                                                enum:
                                                - Gt
                                                - Ge
                                                - Eq
                                                - Ne
                                                - Lt
                                                - Le
                                              values:
                                                description: Exactly one quantity, such as "5", 500m or
                                                  16Gi.
                                                type: array
                                                minItems: 1
                                                maxItems: 1
                                                items:
                                                  x-kubernetes-int-or-string: true
                                                  anyOf:
                                                  - type: integer
                                                  - type: string
                                                  pattern: ^([+-]?(?:[0-9]{1,30}(?:[.][0-9]{0,30})?|[.][0-9]{1,30}))([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                          preferredDuringSchedulingIgnoredDuringExecution:
                            description: Scores members for PickN. A member's affinity score is the sum
                              over these entries.
                            type: array
                            maxItems: 100
                            items:
                              type: object
                              required:
                              - weight
                              - preference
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
                                      type: object
                                      x-kubernetes-map-type: atomic
                                      properties:
                                        matchLabels:
                                          description: Labels that must all be present, with these values.
                                          type: object
                                          maxProperties: 100
                                          additionalProperties:
                                            type: string
                                            maxLength: 63
                                        matchExpressions:
                                          description: Requirements that must all be met.
                                          type: array
                                          maxItems: 100
                                          items:
                                            type: object
                                            required:
                                            - key
                                            - operator
                                            x-kubernetes-validations:
                                            - rule: (self.operator == 'In' || self.operator == 'NotIn')
                                                == (has(self.values) && size(self.values) > 0)
                                              message: In and NotIn need values; Exists and DoesNotExist
                                                take none
                                            properties:
                                              key:
                                                type: string
                                                maxLength: 317
                                                pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                                                description: The label's key.
                                              operator:
                                                description: How the label must stand to the values.
                                                type: string
                                                enum:
                                                - In
                                                - NotIn
                                                - Exists
                                                - DoesNotExist
                                              values:
                                                description: The values for In and NotIn.
                                                type: array
                                                maxItems: 1000
                                                items:
                                                  type: string
                                                  maxLength: 63
                                      description: Only members with these labels get any. Without it,
                                        all do.
                                    propertySorter:
                                      description: 'Shares out the weight by a property: all of it to
                                        the best value among all members, none to the worst, and in proportion
                                        between. A member without the property gets none.'
                                      type: object
                                      required:
                                      - name
                                      properties:
                                        name:
                                          type: string
                                          maxLength: 317
                                          pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                                          description: A key of a member's spec.properties or status.properties,
                                            such as kubernetes-fleet.io/node-count or resources.kubernetes-fleet.io/allocatable-cpu.
                                        sortOrder:
                                          description: Descending (default) favours the greatest value,
                                            Ascending the least.
                                          type: string
                                          enum:
                                          - Descending
                                          - Ascending
                                          default: Descending
                  topologySpreadConstraints:
                    description: Spreads PickN's picks over the values of member labels, such as regions.
                    type: array
                    maxItems: 10
                    items:
                      type: object
                      required:
                      - topologyKey
                      properties:
                        topologyKey:
                          type: string
                          maxLength: 317
                          pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                          description: The label. Each value that any member has for it is a domain. A
                            member without the label is in no domain, and can still be picked.
                        maxSkew:
                          description: How many more picks the fullest domain may have than the emptiest.
                            Defaults to 1.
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
                          enum:
                          - DoNotSchedule
                          - ScheduleAnyway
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
                          description: The taint's key. Without one, the operator Exists tolerates every
                            taint.
                          type: string
                          maxLength: 317
                        operator:
                          description: Equal (default) tolerates the taint with this value, Exists with
                            any.
                          type: string
                          enum:
                          - Equal
                          - Exists
                          default: Equal
                        value:
                          type: string
                          maxLength: 63
                          description: The taint's value for the operator Equal.
                        effect:
                          description: The taint's effect. Empty stands for any.
                          type: string
                          enum:
                          - ''
                          - NoSchedule
                          - NoExecute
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
                    enum:
                    - RollingUpdate
                    - External
                    default: RollingUpdate
                  stagedUpdateStrategyName:
                    type: string
                    minLength: 1
                    maxLength: 253
                    description: The staged update strategy, of the placement's own scope, whose stages
                      every new revision runs through.
                  progressDeadlineSeconds:
                    description: How long a release may be stuck before it fails and goes to no further
                      member. Waits, approvals and pauses do not count. By default there is none, or 600
                      with autoRollback.
                    type: integer
                    minimum: 1
                    maximum: 31536000
                  autoRollback:
                    description: Whether a release that misses its progress deadline is undone.
                    type: boolean
                    default: false
                  rollingUpdate:
                    description: Paces every change of what a member holds, and every removal. A wave
                      starts once the one before has shown that the change works. The first placement
                      goes to all picked members at once.
                    type: object
                    default: {}
                    properties:
                      maxUnavailable:
                        x-kubernetes-int-or-string: true
                        anyOf:
                        - type: integer
                        - type: string
                        minimum: 0
                        maximum: 999999999
                        pattern: ^((100|[0-9]{1,2})%|[0-9]{1,9})$
                        description: 'How many members one wave may change: a number, or a percentage
                          that is rounded up. With 0, a placement can move but no member is changed in
                          place. Defaults to 25%, or within a stage to its maxConcurrency.'
                      maxSurge:
                        x-kubernetes-int-or-string: true
                        anyOf:
                        - type: integer
                        - type: string
                        minimum: 0
                        maximum: 999999999
                        pattern: ^((100|[0-9]{1,2})%|[0-9]{1,9})$
                        default: 25%
                        description: 'How many more members than are picked may hold the placement while
                          it moves: a number, or a percentage that is rounded up. Defaults to 25%.'
                      unavailablePeriodSeconds:
                        description: How long the rollout waits after it has written an object whose status
                          does not show whether the change works. Defaults to 60.
                        type: integer
                        minimum: 0
                        maximum: 31536000
                        default: 60
                      unreachableGraceSeconds:
                        description: How long a member that does not answer uses up the budget. After
                          that, the budget is reckoned over the others. Defaults to 120.
                        type: integer
                        minimum: 0
                        maximum: 31536000
                        default: 120
                  applyStrategy:
                    description: How objects are written to a member, and what happens when they differ
                      there.
                    type: object
                    default:
                      type: ClientSideApply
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
                        enum:
                        - ClientSideApply
                        - ServerSideApply
                        - ReportDiff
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
                        enum:
                        - IfNoDiff
                        - Always
                        - Never
                        default: IfNoDiff
                      whenToApply:
                        description: |-
                          What happens when a placed object is changed on the member.
                          Always (default): it is repaired.
                          IfNotDrifted: the drift is reported and left, until the hub's object changes.
                        type: string
                        enum:
                        - Always
                        - IfNotDrifted
                        default: Always
                      whenToReplace:
                        description: |-
                          Whether an object is deleted and created again when one of its immutable fields changes.
                          IfSafe (default): unless that loses data, a StatefulSet's Pods, or a Service's address for one that may be taken.
                          Always: even then.
                          Never: no; the object is reported as Immutable.
                        type: string
                        enum:
                        - IfSafe
                        - Always
                        - Never
                        default: IfSafe
                      comparisonOption:
                        description: |-
                          What counts as a difference, for take-over, drift and ReportDiff.
                          PartialComparison (default): the fields that the hub sets.
                          FullComparison: also those that only the member has.
                        type: string
                        enum:
                        - PartialComparison
                        - FullComparison
                        default: PartialComparison
                      allowCoOwnership:
                        description: Whether an object that has ownerReferences on the member may be adopted.
                        type: boolean
                        default: false
                      ignoreFields:
                        description: Fields that are set when an object is created, and then left to the
                          member.
                        type: array
                        maxItems: 32
                        items:
                          type: object
                          required:
                          - kind
                          - paths
                          properties:
                            group:
                              description: The API group, such as apps. Empty for the core group.
                              type: string
                              default: ''
                              maxLength: 253
                              pattern: ^[-a-z0-9.]*$
                            kind:
                              description: The kind, such as Deployment.
                              type: string
                              maxLength: 63
                              pattern: ^[A-Za-z][-A-Za-z0-9]*$
                            paths:
                              description: JSON pointers, such as /spec/replicas. Write a slash within
                                a key as ~1.
                              type: array
                              minItems: 1
                              maxItems: 32
                              items:
                                type: string
                                maxLength: 512
                                pattern: ^(/([^/~]|~[01])+)+$
                                x-kubernetes-validations:
                                - rule: '!(self in [''/apiVersion'', ''/kind'', ''/metadata'', ''/metadata/name'',
                                    ''/metadata/namespace''])'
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
                        enum:
                        - Delete
                        - Abandon
                        default: Delete
                      cascade:
                        description: Whether Namespaces, CRDs, PersistentVolumes and PersistentVolumeClaims
                          are deleted too. Deleting one of those destroys all that it holds, so by default
                          they only lose Lull's marks, but for a bundle's Namespaces and CRDs that are
                          empty. So does a custom resource that owns one.
                        type: boolean
                        default: false
                      deleteAdopted:
                        description: Whether objects that Lull adopted are deleted like those that it
                          created. By default they only lose Lull's marks. An adopted Namespace is never
                          deleted.
                        type: boolean
                        default: false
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
                        enum:
                        - Disabled
                        - Mirror
                        default: Disabled
                      destination:
                        description: |-
                          Where the copies go.
                          OriginalResource: into the status of the selected hub objects. The policy must pick one member.
                          WorkAPI: into backReportedStatuses, in each member's entry of the placement's status.
                        type: string
                        enum:
                        - OriginalResource
                        - WorkAPI
              failover:
                description: Replaces a picked member that stops answering, unless more than half of the
                  fleet has. The member is cleared when it returns.
                type: object
                properties:
                  tolerationSeconds:
                    description: How long a member may be not Ready. Defaults to 300.
                    type: integer
                    minimum: 0
                    maximum: 31536000
                    default: 300
              replicaSplit:
                description: Divides each workload's replicas among the picked members, in place of giving
                  each member all of them. With no weights, the shares are equal.
                type: object
                x-kubernetes-validations:
                - rule: '!has(self.weights) || !has(self.capacityProperty)'
                  message: give weights or a capacityProperty, not both
                properties:
                  weights:
                    description: A member has the weight of the first entry that selects it, or else 1.
                    type: array
                    maxItems: 20
                    items:
                      type: object
                      required:
                      - labelSelector
                      - weight
                      properties:
                        labelSelector:
                          type: object
                          x-kubernetes-map-type: atomic
                          properties:
                            matchLabels:
                              description: Labels that must all be present, with these values.
                              type: object
                              maxProperties: 100
                              additionalProperties:
                                type: string
                                maxLength: 63
                            matchExpressions:
                              description: Requirements that must all be met.
                              type: array
                              maxItems: 100
                              items:
                                type: object
                                required:
                                - key
                                - operator
                                x-kubernetes-validations:
                                - rule: (self.operator == 'In' || self.operator == 'NotIn') == (has(self.values)
                                    && size(self.values) > 0)
                                  message: In and NotIn need values; Exists and DoesNotExist take none
                                properties:
                                  key:
                                    type: string
                                    maxLength: 317
                                    pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                                    description: The label's key.
                                  operator:
                                    description: How the label must stand to the values.
                                    type: string
                                    enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                  values:
                                    description: The values for In and NotIn.
                                    type: array
                                    maxItems: 1000
                                    items:
                                      type: string
                                      maxLength: 63
                          description: Selects members by their labels.
                        weight:
                          type: integer
                          minimum: 0
                          maximum: 1000000
                          description: The weight of each of them.
                  capacityProperty:
                    type: string
                    maxLength: 317
                    pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                    description: The member property that is its weight, such as resources.kubernetes-fleet.io/allocatable-cpu.
                  workloads:
                    description: The objects whose spec.replicas is divided. By default, every Deployment,
                      StatefulSet and ReplicaSet. One that a placed autoscaler scales is never divided.
                    type: array
                    maxItems: 100
                    items:
                      type: object
                      required:
                      - kind
                      - name
                      properties:
                        kind:
                          description: The kind, such as Deployment.
                          type: string
                          maxLength: 63
                          pattern: ^[A-Za-z][-A-Za-z0-9]*$
                        name:
                          type: string
                          minLength: 1
                          maxLength: 253
                          description: The object's name.
              paused:
                description: Gives no member a new revision. Drift is still repaired, and an undo goes
                  ahead.
                type: boolean
                default: false
              rollbackTo:
                description: Brings an earlier revision back, once. "lull rollout undo" writes the field;
                  leave it out of your own manifests.
                type: object
                required:
                - revision
                - from
                properties:
                  revision:
                    type: integer
                    minimum: 1
                    description: The revision to bring back.
                  from:
                    type: integer
                    minimum: 1
                    description: status.revision. With any other value, nothing happens.
              suspend:
                description: Stops this placement's writes to members. Status is still reported.
                type: boolean
                default: false
              revisionHistoryLimit:
                description: How many revisions of the content are stored. One that a member is assigned
                  is kept beyond this. Defaults to 10.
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
                enum:
                - ClusterScopeOnly
                - NamespaceAccessible
                default: ClusterScopeOnly
        description: Places a bundle, or cluster-scoped hub objects, on member clusters and keeps them
          there. A selected Namespace brings what is inside it. Wait for it with "kubectl wait --for=condition=Ready".
        x-kubernetes-validations:
        - rule: self.spec.statusReportingScope != 'NamespaceAccessible' || (has(self.spec.resourceSelectors)
            && self.spec.resourceSelectors.exists_one(s, s.group == '' && s.kind == 'Namespace') && self.spec.resourceSelectors.exists(s,
            s.group == '' && s.kind == 'Namespace' && has(s.name) && s.name != ''))
          message: NamespaceAccessible needs exactly one Namespace selector, with a name
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: resourceplacements.fleet.lull.dev
spec:
  group: fleet.lull.dev
  scope: Namespaced
  names:
    kind: ResourcePlacement
    singular: resourceplacement
    plural: resourceplacements
    shortNames:
    - rp
    categories:
    - fleet
    - lull
  versions:
  - name: v1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: Ready
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].status
    - name: Reason
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].reason
    - name: Picked
      type: integer
      jsonPath: .status.totals.picked
    - name: Updated
      type: integer
      jsonPath: .status.totals.updated
    - name: Available
      type: integer
      jsonPath: .status.totals.ready
    - name: Objects
      type: integer
      jsonPath: .status.totals.selectedResources
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    - name: Type
      type: string
      priority: 1
      jsonPath: .spec.policy.placementType
    - name: Revision
      type: integer
      priority: 1
      jsonPath: .status.revision
    - name: Phase
      type: string
      priority: 1
      jsonPath: .status.rollout.phase
    - name: Suspended
      type: boolean
      priority: 1
      jsonPath: .spec.suspend
    - name: Message
      type: string
      priority: 1
      jsonPath: .status.conditions[?(@.type=="Ready")].message
    subresources:
      status: {}
    schema:
      openAPIV3Schema:
        type: object
        required:
        - spec
        properties:
          status:
            description: How far the placement has come. Lists are capped; totals has their full lengths.
            type: object
            properties:
              observedGeneration:
                type: integer
                description: The generation that this describes.
              conditions:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - type
                items:
                  type: object
                  required:
                  - type
                  - status
                  properties:
                    type:
                      type: string
                      description: What the condition is about.
                    status:
                      type: string
                      enum:
                      - 'True'
                      - 'False'
                      - Unknown
                      description: Whether it holds.
                    reason:
                      type: string
                      description: The cause as one word, for programs.
                    message:
                      type: string
                      description: The cause as a sentence, for people.
                    observedGeneration:
                      type: integer
                      description: The generation that it describes.
                    lastTransitionTime:
                      type: string
                      format: date-time
                      description: When its status last changed.
                description: 'Scheduled: enough members were picked. Applied: every one of them has what
                  the hub holds now. Available: its objects work there. Ready: all three hold. StatusMirrored,
                  which Ready ignores: the status of its objects is copied to the originals.'
              revision:
                type: integer
                description: The number of the newest revision of the content.
              rollout:
                description: Where the release stands.
                type: object
                properties:
                  phase:
                    type: string
                    description: Progressing, Waiting, AwaitingApproval, AwaitingRun, Paused, Held, Failed
                      or Complete.
                  revision:
                    type: integer
                    description: The revision that members are being given.
                  previousRevision:
                    type: integer
                    description: The revision that an undo would bring back. 0 if there is none.
                  editPending:
                    type: boolean
                    description: Whether an edit on the hub waits for more before it becomes a revision.
                  command:
                    type: string
                    description: The command that moves things on.
                  undone:
                    description: Present while members get an earlier revision in place of the hub's content.
                    type: object
                    properties:
                      revision:
                        type: integer
                        description: The revision that has the hub's content.
                      automatic:
                        type: boolean
                        description: Whether the progress deadline caused it.
                  run:
                    type: string
                    description: The name of the update run.
                  stages:
                    description: The stages of the release, in order.
                    type: array
                    items:
                      type: object
                      properties:
                        name:
                          type: string
                          description: The stage's name.
                        phase:
                          type: string
                          description: Pending, AwaitingApproval, Updating, Waiting or Complete.
                        clusters:
                          description: Its first 20 members, in order.
                          type: array
                          items:
                            type: string
                            description: The MemberCluster's name.
                        total:
                          type: integer
                          description: How many members it has.
                        updated:
                          type: integer
                          description: How many of them have proved the revision.
                        waitUntil:
                          type: string
                          format: date-time
                          description: When its timed wait ends.
                        approvalRequest:
                          type: string
                          description: The name of the request that waits to be approved.
              history:
                description: The latest 20 stored revisions, oldest first.
                type: array
                items:
                  type: object
                  properties:
                    revision:
                      type: integer
                      description: Its number.
                    created:
                      type: string
                      format: date-time
                      description: When it was made.
                    copyOf:
                      type: integer
                      description: The revision that an undo copied to make it.
                    released:
                      type: boolean
                      description: Whether it was proved and went to every member.
              totals:
                description: Counts over everything, whether it is listed or not.
                type: object
                properties:
                  selectedResources:
                    type: integer
                    description: Objects in the newest revision.
                  picked:
                    type: integer
                    description: Members that the scheduler picked.
                  refused:
                    type: integer
                    description: Members that the scheduler refused.
                  holding:
                    type: integer
                    description: Members that hold a revision.
                  updated:
                    type: integer
                    description: Picked members that are assigned the newest revision.
                  ready:
                    type: integer
                    description: Picked members on which their revision is applied and available.
              selectedResources:
                description: The objects in the newest revision.
                type: array
                items:
                  description: Names an object.
                  type: object
                  properties:
                    group:
                      type: string
                      description: The API group. Absent for the core group.
                    version:
                      type: string
                      description: The API version.
                    kind:
                      type: string
                      description: The kind.
                    namespace:
                      type: string
                      description: The namespace. Absent for a cluster-scoped object.
                    name:
                      type: string
                      description: The name.
              skippedResources:
                description: The first 100 objects that a user made and selected, and that are not placed.
                type: array
                items:
                  type: object
                  properties:
                    object:
                      description: Names an object.
                      type: object
                      properties:
                        group:
                          type: string
                          description: The API group. Absent for the core group.
                        version:
                          type: string
                          description: The API version.
                        kind:
                          type: string
                          description: The kind.
                        namespace:
                          type: string
                          description: The namespace. Absent for a cluster-scoped object.
                        name:
                          type: string
                          description: The name.
                    message:
                      type: string
                      description: The cause as a sentence, for people.
              selectorProblems:
                description: The resource selectors that select nothing.
                type: array
                items:
                  type: object
                  properties:
                    index:
                      type: integer
                      description: The selector's position in spec.resourceSelectors, from 0.
                    reason:
                      type: string
                      description: NotFound, NoMatch, Skipped, UnknownKind, WrongScope or InvalidEnvelope.
                    message:
                      type: string
                      description: The cause as a sentence, for people.
              decisions:
                description: Why the scheduler picked or refused each member.
                type: array
                items:
                  type: object
                  properties:
                    clusterName:
                      type: string
                      description: The MemberCluster's name.
                    picked:
                      type: boolean
                      description: Whether it was picked.
                    reason:
                      type: string
                      description: The cause as one word, for programs.
                    message:
                      type: string
                      description: The cause as a sentence, for people.
              placementStatuses:
                description: The state on each member that holds a revision.
                type: array
                items:
                  type: object
                  properties:
                    clusterName:
                      type: string
                      description: The MemberCluster's name.
                    revision:
                      type: integer
                      description: The number of the revision that it holds.
                    assignedAt:
                      type: string
                      format: date-time
                      description: When what it is to hold last changed.
                    conditions:
                      type: array
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys:
                      - type
                      items:
                        type: object
                        required:
                        - type
                        - status
                        properties:
                          type:
                            type: string
                            description: What the condition is about.
                          status:
                            type: string
                            enum:
                            - 'True'
                            - 'False'
                            - Unknown
                            description: Whether it holds.
                          reason:
                            type: string
                            description: The cause as one word, for programs.
                          message:
                            type: string
                            description: The cause as a sentence, for people.
                          observedGeneration:
                            type: integer
                            description: The generation that it describes.
                          lastTransitionTime:
                            type: string
                            format: date-time
                            description: When its status last changed.
                      description: Whether that revision is applied and available there.
                    failedPlacements:
                      description: Objects that could not be applied, or are not available.
                      type: array
                      items:
                        type: object
                        properties:
                          object:
                            description: Names an object.
                            type: object
                            properties:
                              group:
                                type: string
                                description: The API group. Absent for the core group.
                              version:
                                type: string
                                description: The API version.
                              kind:
                                type: string
                                description: The kind.
                              namespace:
                                type: string
                                description: The namespace. Absent for a cluster-scoped object.
                              name:
                                type: string
                                description: The name.
                          reason:
                            type: string
                            description: The cause as one word, for programs.
                          message:
                            type: string
                            description: The cause as a sentence, for people.
                    failedTotal:
                      type: integer
                      description: The full length of the list of the same name. Absent if 0.
                    driftedPlacements:
                      type: array
                      items:
                        type: object
                        properties:
                          object:
                            description: Names an object.
                            type: object
                            properties:
                              group:
                                type: string
                                description: The API group. Absent for the core group.
                              version:
                                type: string
                                description: The API version.
                              kind:
                                type: string
                                description: The kind.
                              namespace:
                                type: string
                                description: The namespace. Absent for a cluster-scoped object.
                              name:
                                type: string
                                description: The name.
                          total:
                            type: integer
                            description: How many differences it has, listed or not.
                          differences:
                            description: The first differences. For a Secret they have no values.
                            type: array
                            items:
                              type: object
                              properties:
                                path:
                                  type: string
                                  description: A JSON pointer to the field.
                                valueInHub:
                                  type: string
                                  description: The wanted value; of a long one, the part that differs.
                                    Absent if the hub lacks the field.
                                valueInMember:
                                  type: string
                                  description: The member's value; of a long one, the part that differs.
                                    Absent if it lacks the field.
                      description: Placed objects that were changed on the member.
                    driftedTotal:
                      type: integer
                      description: The full length of the list of the same name. Absent if 0.
                    diffedPlacements:
                      type: array
                      items:
                        type: object
                        properties:
                          object:
                            description: Names an object.
                            type: object
                            properties:
                              group:
                                type: string
                                description: The API group. Absent for the core group.
                              version:
                                type: string
                                description: The API version.
                              kind:
                                type: string
                                description: The kind.
                              namespace:
                                type: string
                                description: The namespace. Absent for a cluster-scoped object.
                              name:
                                type: string
                                description: The name.
                          total:
                            type: integer
                            description: How many differences it has, listed or not.
                          differences:
                            description: The first differences. For a Secret they have no values.
                            type: array
                            items:
                              type: object
                              properties:
                                path:
                                  type: string
                                  description: A JSON pointer to the field.
                                valueInHub:
                                  type: string
                                  description: The wanted value; of a long one, the part that differs.
                                    Absent if the hub lacks the field.
                                valueInMember:
                                  type: string
                                  description: The member's value; of a long one, the part that differs.
                                    Absent if it lacks the field.
                      description: Objects on the member that are not Lull's and differ from the hub's.
                    diffedTotal:
                      type: integer
                      description: The full length of the list of the same name. Absent if 0.
                    skippedPlacements:
                      description: Helm hooks that are not due, and objects that the last change released
                        in place of deleting them.
                      type: array
                      items:
                        type: object
                        properties:
                          object:
                            description: Names an object.
                            type: object
                            properties:
                              group:
                                type: string
                                description: The API group. Absent for the core group.
                              version:
                                type: string
                                description: The API version.
                              kind:
                                type: string
                                description: The kind.
                              namespace:
                                type: string
                                description: The namespace. Absent for a cluster-scoped object.
                              name:
                                type: string
                                description: The name.
                          reason:
                            type: string
                            description: The cause as one word, for programs.
                          message:
                            type: string
                            description: The cause as a sentence, for people.
                    skippedTotal:
                      type: integer
                      description: The full length of the list of the same name. Absent if 0.
                    workloads:
                      description: Its first 20 Deployments, StatefulSets, DaemonSets and ReplicaSets,
                        the unavailable ones first.
                      type: array
                      items:
                        type: object
                        properties:
                          object:
                            description: Names an object.
                            type: object
                            properties:
                              group:
                                type: string
                                description: The API group. Absent for the core group.
                              version:
                                type: string
                                description: The API version.
                              kind:
                                type: string
                                description: The kind.
                              namespace:
                                type: string
                                description: The namespace. Absent for a cluster-scoped object.
                              name:
                                type: string
                                description: The name.
                          wanted:
                            type: integer
                            description: How many replicas it should have on this member.
                          ready:
                            type: integer
                            description: How many of them are ready, of any revision.
                          updated:
                            type: integer
                            description: How many have its current Pod template, ready or not.
                          message:
                            type: string
                            description: Why it is not available.
                    workloadTotal:
                      type: integer
                      description: The full length of the list of the same name. Absent if 0.
                    backReportedStatuses:
                      description: The status of its objects, if reportBackStrategy mirrors to WorkAPI.
                      type: array
                      items:
                        type: object
                        properties:
                          object:
                            description: Names an object.
                            type: object
                            properties:
                              group:
                                type: string
                                description: The API group. Absent for the core group.
                              version:
                                type: string
                                description: The API version.
                              kind:
                                type: string
                                description: The kind.
                              namespace:
                                type: string
                                description: The namespace. Absent for a cluster-scoped object.
                              name:
                                type: string
                                description: The name.
                          observedStatus:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            description: As the member has it.
                    backReportedTotal:
                      type: integer
                      description: The full length of the list of the same name. Absent if 0.
          spec:
            description: What to place, where, and how.
            type: object
            x-kubernetes-validations:
            - rule: '!has(self.failover) || (has(self.policy) && self.policy.placementType == ''PickN'')'
              message: only PickN can fail over
            - rule: '!has(self.strategy.reportBackStrategy) || self.strategy.reportBackStrategy.type !=
                ''Mirror'' || !has(self.strategy.reportBackStrategy.destination) || self.strategy.reportBackStrategy.destination
                != ''OriginalResource'' || (has(self.policy) && (has(self.policy.clusterNames) && size(self.policy.clusterNames)
                == 1 || has(self.policy.numberOfClusters) && self.policy.numberOfClusters == 1))'
              message: OriginalResource needs a policy that picks one member, by PickFixed or PickN
            properties:
              resourceSelectors:
                description: 'The hub objects to place: all that any selector finds. A ClusterResourcePlacement
                  selects cluster-scoped kinds, a ResourcePlacement kinds in its own namespace. Pods,
                  Nodes, Events, Leases, objects that a controller owns, and the namespaces default and
                  kube-* are never placed. A selector that finds nothing is listed in status.selectorProblems.'
                type: array
                minItems: 1
                maxItems: 100
                x-kubernetes-validations:
                - rule: self.all(s, s.selectionScope != 'NamespaceWithResourceSelectors') || self.exists_one(s,
                    s.group == '' && s.kind == 'Namespace')
                  message: with NamespaceWithResourceSelectors there must be exactly one Namespace selector
                items:
                  type: object
                  required:
                  - version
                  - kind
                  x-kubernetes-validations:
                  - rule: '!has(self.labelSelector) || !has(self.name) || self.name == '''''
                    message: give a name or a labelSelector, not both
                  - rule: self.selectionScope == 'NamespaceWithResources' || (self.group == '' && self.kind
                      == 'Namespace')
                    message: selectionScope is only for the kind Namespace
                  - rule: self.selectionScope != 'NamespaceWithResourceSelectors' || (has(self.name) &&
                      self.name != '')
                    message: NamespaceWithResourceSelectors needs the Namespace's name
                  properties:
                    group:
                      description: The API group, such as apps. Empty for the core group.
                      type: string
                      default: ''
                      maxLength: 253
                      pattern: ^[-a-z0-9.]*$
                    version:
                      description: The API version without the group, such as v1.
                      type: string
                      maxLength: 63
                      pattern: ^[a-z][-a-z0-9]*$
                    kind:
                      description: The kind, such as Deployment.
                      type: string
                      maxLength: 63
                      pattern: ^[A-Za-z][-A-Za-z0-9]*$
                    name:
                      description: Selects one object. With neither name nor labelSelector, all of the
                        kind are selected.
                      type: string
                      maxLength: 253
                    labelSelector:
                      type: object
                      x-kubernetes-map-type: atomic
                      properties:
                        matchLabels:
                          description: Labels that must all be present, with these values.
                          type: object
                          maxProperties: 100
                          additionalProperties:
                            type: string
                            maxLength: 63
                        matchExpressions:
                          description: Requirements that must all be met.
                          type: array
                          maxItems: 100
                          items:
                            type: object
                            required:
                            - key
                            - operator
                            x-kubernetes-validations:
                            - rule: (self.operator == 'In' || self.operator == 'NotIn') == (has(self.values)
                                && size(self.values) > 0)
                              message: In and NotIn need values; Exists and DoesNotExist take none
                            properties:
                              key:
                                type: string
                                maxLength: 317
                                pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                                description: The label's key.
                              operator:
                                description: How the label must stand to the values.
                                type: string
                                enum:
                                - In
                                - NotIn
                                - Exists
                                - DoesNotExist
                              values:
                                description: The values for In and NotIn.
                                type: array
                                maxItems: 1000
                                items:
                                  type: string
                                  maxLength: 63
                      description: Selects the objects with these labels.
                    selectionScope:
                      description: |-
                        What comes with a selected Namespace.
                        NamespaceWithResources (default): everything inside it.
                        NamespaceOnly: nothing.
                        NamespaceWithResourceSelectors: what the other selectors find inside it. This must then be the only Namespace selector, and have a name.
                      type: string
                      enum:
                      - NamespaceWithResources
                      - NamespaceOnly
                      - NamespaceWithResourceSelectors
                      default: NamespaceWithResources
              bundle:
                description: The objects that "lull apply" has stored for this ClusterResourcePlacement,
                  which are placed beside those that it selects. That command writes the field; leave
                  it out of your own manifests.
                type: object
                required:
                - id
                properties:
                  id:
                    description: Names the Secrets that hold the objects. It is random.
                    type: string
                    pattern: ^[0-9a-f]{32}$
                  defaultNamespace:
                    description: Where objects that name no namespace go, unless the next apply names
                      another.
                    type: string
                    maxLength: 63
              policy:
                description: 'Which members get the objects; by default all that are Ready and untainted.
                  Picks are sticky: no change to a member''s labels, properties, taints or health moves
                  one. Editing the policy, other than its numberOfClusters, picks afresh. status.decisions
                  has the reason for each member.'
                type: object
                default:
                  placementType: PickAll
                x-kubernetes-validations:
                - rule: (self.placementType == 'PickFixed') == (has(self.clusterNames) && size(self.clusterNames)
                    > 0)
                  message: PickFixed needs clusterNames, and no other placementType takes them
                - rule: (self.placementType == 'PickN') == has(self.numberOfClusters)
                  message: PickN needs numberOfClusters, and no other placementType takes it
                - rule: self.placementType != 'PickFixed' || !has(self.affinity)
                  message: PickFixed takes no affinity
                - rule: self.placementType != 'PickFixed' || !has(self.tolerations) || size(self.tolerations)
                    == 0
                  message: PickFixed takes no tolerations; it ignores taints
                - rule: self.placementType == 'PickN' || !has(self.topologySpreadConstraints) || size(self.topologySpreadConstraints)
                    == 0
                  message: only PickN takes topologySpreadConstraints
                - rule: self.placementType == 'PickN' || !has(self.affinity) || !has(self.affinity.clusterAffinity)
                    || !has(self.affinity.clusterAffinity.preferredDuringSchedulingIgnoredDuringExecution)
                    || size(self.affinity.clusterAffinity.preferredDuringSchedulingIgnoredDuringExecution)
                    == 0
                  message: only PickN takes preferredDuringSchedulingIgnoredDuringExecution
                properties:
                  placementType:
                    description: |-
                      How members are picked. It cannot be changed.
                      PickAll (default): every member that meets the required affinity and whose taints are tolerated.
                      PickN: the best numberOfClusters of those, by spread, then affinity score, then being picked already, then greatest name.
                      PickFixed: the members in clusterNames, whatever their taints.
                    type: string
                    enum:
                    - PickAll
                    - PickN
                    - PickFixed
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
                    items:
                      type: string
                      minLength: 1
                      maxLength: 253
                  numberOfClusters:
                    description: How many members PickN picks. Raising it only adds members; lowering
                      it drops those with the lowest scores.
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
                          requiredDuringSchedulingIgnoredDuringExecution:
                            description: What a member must be when it is picked. It stays picked if that
                              changes later.
                            type: object
                            properties:
                              clusterSelectorTerms:
                                description: A member must match any one term, in all its parts. With
                                  no terms, every member passes.
                                type: array
                                maxItems: 10
                                items:
                                  type: object
                                  properties:
                                    labelSelector:
                                      type: object
                                      x-kubernetes-map-type: atomic
                                      properties:
                                        matchLabels:
                                          description: Labels that must all be present, with these values.
                                          type: object
                                          maxProperties: 100
                                          additionalProperties:
                                            type: string
                                            maxLength: 63
                                        matchExpressions:
                                          description: Requirements that must all be met.
                                          type: array
                                          maxItems: 100
                                          items:
                                            type: object
                                            required:
                                            - key
                                            - operator
                                            x-kubernetes-validations:
                                            - rule: (self.operator == 'In' || self.operator == 'NotIn')
                                                == (has(self.values) && size(self.values) > 0)
                                              message: In and NotIn need values; Exists and DoesNotExist
                                                take none
                                            properties:
                                              key:
                                                type: string
                                                maxLength: 317
                                                pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                                                description: The label's key.
                                              operator:
                                                description: How the label must stand to the values.
                                                type: string
                                                enum:
                                                - In
                                                - NotIn
                                                - Exists
                                                - DoesNotExist
                                              values:
                                                description: The values for In and NotIn.
                                                type: array
                                                maxItems: 1000
                                                items:
                                                  type: string
                                                  maxLength: 63
                                      description: The labels that the MemberCluster must have.
                                    propertySelector:
                                      description: The properties that the member must have.
                                      type: object
                                      required:
                                      - matchExpressions
                                      properties:
                                        matchExpressions:
                                          description: Requirements that must all be met. A missing property
                                            meets none, not even Ne.
                                          type: array
                                          maxItems: 100
                                          items:
                                            type: object
                                            required:
                                            - name
                                            - operator
                                            - values
                                            properties:
                                              name:
                                                type: string
                                                maxLength: 317
                                                pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                                                description: A key of a member's spec.properties or status.properties,
                                                  such as kubernetes-fleet.io/node-count or resources.kubernetes-fleet.io/allocatable-cpu.
                                              operator:
                                                description: The property must be greater than (Gt), at
                                                  least (Ge), equal to (Eq), other than (Ne), less than
                                                  (Lt) or at most (Le) the value.
                                                type: string
                                                enum:
                                                - Gt
                                                - Ge
                                                - Eq
                                                - Ne
                                                - Lt
                                                - Le
                                              values:
                                                description: Exactly one quantity, such as "5", 500m or
                                                  16Gi.
                                                type: array
                                                minItems: 1
                                                maxItems: 1
                                                items:
                                                  x-kubernetes-int-or-string: true
                                                  anyOf:
                                                  - type: integer
                                                  - type: string
                                                  pattern: ^([+-]?(?:[0-9]{1,30}(?:[.][0-9]{0,30})?|[.][0-9]{1,30}))([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                          preferredDuringSchedulingIgnoredDuringExecution:
                            description: Scores members for PickN. A member's affinity score is the sum
                              over these entries.
                            type: array
                            maxItems: 100
                            items:
                              type: object
                              required:
                              - weight
                              - preference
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
                                      type: object
                                      x-kubernetes-map-type: atomic
                                      properties:
                                        matchLabels:
                                          description: Labels that must all be present, with these values.
                                          type: object
                                          maxProperties: 100
                                          additionalProperties:
                                            type: string
                                            maxLength: 63
                                        matchExpressions:
                                          description: Requirements that must all be met.
                                          type: array
                                          maxItems: 100
                                          items:
                                            type: object
                                            required:
                                            - key
                                            - operator
                                            x-kubernetes-validations:
                                            - rule: (self.operator == 'In' || self.operator == 'NotIn')
                                                == (has(self.values) && size(self.values) > 0)
                                              message: In and NotIn need values; Exists and DoesNotExist
                                                take none
                                            properties:
                                              key:
                                                type: string
                                                maxLength: 317
                                                pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                                                description: The label's key.
                                              operator:
                                                description: How the label must stand to the values.
                                                type: string
                                                enum:
                                                - In
                                                - NotIn
                                                - Exists
                                                - DoesNotExist
                                              values:
                                                description: The values for In and NotIn.
                                                type: array
                                                maxItems: 1000
                                                items:
                                                  type: string
                                                  maxLength: 63
                                      description: Only members with these labels get any. Without it,
                                        all do.
                                    propertySorter:
                                      description: 'Shares out the weight by a property: all of it to
                                        the best value among all members, none to the worst, and in proportion
                                        between. A member without the property gets none.'
                                      type: object
                                      required:
                                      - name
                                      properties:
                                        name:
                                          type: string
                                          maxLength: 317
                                          pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                                          description: A key of a member's spec.properties or status.properties,
                                            such as kubernetes-fleet.io/node-count or resources.kubernetes-fleet.io/allocatable-cpu.
                                        sortOrder:
                                          description: Descending (default) favours the greatest value,
                                            Ascending the least.
                                          type: string
                                          enum:
                                          - Descending
                                          - Ascending
                                          default: Descending
                  topologySpreadConstraints:
                    description: Spreads PickN's picks over the values of member labels, such as regions.
                    type: array
                    maxItems: 10
                    items:
                      type: object
                      required:
                      - topologyKey
                      properties:
                        topologyKey:
                          type: string
                          maxLength: 317
                          pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                          description: The label. Each value that any member has for it is a domain. A
                            member without the label is in no domain, and can still be picked.
                        maxSkew:
                          description: How many more picks the fullest domain may have than the emptiest.
                            Defaults to 1.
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
                          enum:
                          - DoNotSchedule
                          - ScheduleAnyway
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
                          description: The taint's key. Without one, the operator Exists tolerates every
                            taint.
                          type: string
                          maxLength: 317
                        operator:
                          description: Equal (default) tolerates the taint with this value, Exists with
                            any.
                          type: string
                          enum:
                          - Equal
                          - Exists
                          default: Equal
                        value:
                          type: string
                          maxLength: 63
                          description: The taint's value for the operator Equal.
                        effect:
                          description: The taint's effect. Empty stands for any.
                          type: string
                          enum:
                          - ''
                          - NoSchedule
                          - NoExecute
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
                    enum:
                    - RollingUpdate
                    - External
                    default: RollingUpdate
                  stagedUpdateStrategyName:
                    type: string
                    minLength: 1
                    maxLength: 253
                    description: The staged update strategy, of the placement's own scope, whose stages
                      every new revision runs through.
                  progressDeadlineSeconds:
                    description: How long a release may be stuck before it fails and goes to no further
                      member. Waits, approvals and pauses do not count. By default there is none, or 600
                      with autoRollback.
                    type: integer
                    minimum: 1
                    maximum: 31536000
                  autoRollback:
                    description: Whether a release that misses its progress deadline is undone.
                    type: boolean
                    default: false
                  rollingUpdate:
                    description: Paces every change of what a member holds, and every removal. A wave
                      starts once the one before has shown that the change works. The first placement
                      goes to all picked members at once.
                    type: object
                    default: {}
                    properties:
                      maxUnavailable:
                        x-kubernetes-int-or-string: true
                        anyOf:
                        - type: integer
                        - type: string
                        minimum: 0
                        maximum: 999999999
                        pattern: ^((100|[0-9]{1,2})%|[0-9]{1,9})$
                        description: 'How many members one wave may change: a number, or a percentage
                          that is rounded up. With 0, a placement can move but no member is changed in
                          place. Defaults to 25%, or within a stage to its maxConcurrency.'
                      maxSurge:
                        x-kubernetes-int-or-string: true
                        anyOf:
                        - type: integer
                        - type: string
                        minimum: 0
                        maximum: 999999999
                        pattern: ^((100|[0-9]{1,2})%|[0-9]{1,9})$
                        default: 25%
                        description: 'How many more members than are picked may hold the placement while
                          it moves: a number, or a percentage that is rounded up. Defaults to 25%.'
                      unavailablePeriodSeconds:
                        description: How long the rollout waits after it has written an object whose status
                          does not show whether the change works. Defaults to 60.
                        type: integer
                        minimum: 0
                        maximum: 31536000
                        default: 60
                      unreachableGraceSeconds:
                        description: How long a member that does not answer uses up the budget. After
                          that, the budget is reckoned over the others. Defaults to 120.
                        type: integer
                        minimum: 0
                        maximum: 31536000
                        default: 120
                  applyStrategy:
                    description: How objects are written to a member, and what happens when they differ
                      there.
                    type: object
                    default:
                      type: ClientSideApply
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
                        enum:
                        - ClientSideApply
                        - ServerSideApply
                        - ReportDiff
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
                        enum:
                        - IfNoDiff
                        - Always
                        - Never
                        default: IfNoDiff
                      whenToApply:
                        description: |-
                          What happens when a placed object is changed on the member.
                          Always (default): it is repaired.
                          IfNotDrifted: the drift is reported and left, until the hub's object changes.
                        type: string
                        enum:
                        - Always
                        - IfNotDrifted
                        default: Always
                      whenToReplace:
                        description: |-
                          Whether an object is deleted and created again when one of its immutable fields changes.
                          IfSafe (default): unless that loses data, a StatefulSet's Pods, or a Service's address for one that may be taken.
                          Always: even then.
                          Never: no; the object is reported as Immutable.
                        type: string
                        enum:
                        - IfSafe
                        - Always
                        - Never
                        default: IfSafe
                      comparisonOption:
                        description: |-
                          What counts as a difference, for take-over, drift and ReportDiff.
                          PartialComparison (default): the fields that the hub sets.
                          FullComparison: also those that only the member has.
                        type: string
                        enum:
                        - PartialComparison
                        - FullComparison
                        default: PartialComparison
                      allowCoOwnership:
                        description: Whether an object that has ownerReferences on the member may be adopted.
                        type: boolean
                        default: false
                      ignoreFields:
                        description: Fields that are set when an object is created, and then left to the
                          member.
                        type: array
                        maxItems: 32
                        items:
                          type: object
                          required:
                          - kind
                          - paths
                          properties:
                            group:
                              description: The API group, such as apps. Empty for the core group.
                              type: string
                              default: ''
                              maxLength: 253
                              pattern: ^[-a-z0-9.]*$
                            kind:
                              description: The kind, such as Deployment.
                              type: string
                              maxLength: 63
                              pattern: ^[A-Za-z][-A-Za-z0-9]*$
                            paths:
                              description: JSON pointers, such as /spec/replicas. Write a slash within
                                a key as ~1.
                              type: array
                              minItems: 1
                              maxItems: 32
                              items:
                                type: string
                                maxLength: 512
                                pattern: ^(/([^/~]|~[01])+)+$
                                x-kubernetes-validations:
                                - rule: '!(self in [''/apiVersion'', ''/kind'', ''/metadata'', ''/metadata/name'',
                                    ''/metadata/namespace''])'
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
                        enum:
                        - Delete
                        - Abandon
                        default: Delete
                      cascade:
                        description: Whether Namespaces, CRDs, PersistentVolumes and PersistentVolumeClaims
                          are deleted too. Deleting one of those destroys all that it holds, so by default
                          they only lose Lull's marks, but for a bundle's Namespaces and CRDs that are
                          empty. So does a custom resource that owns one.
                        type: boolean
                        default: false
                      deleteAdopted:
                        description: Whether objects that Lull adopted are deleted like those that it
                          created. By default they only lose Lull's marks. An adopted Namespace is never
                          deleted.
                        type: boolean
                        default: false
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
                        enum:
                        - Disabled
                        - Mirror
                        default: Disabled
                      destination:
                        description: |-
                          Where the copies go.
                          OriginalResource: into the status of the selected hub objects. The policy must pick one member.
                          WorkAPI: into backReportedStatuses, in each member's entry of the placement's status.
                        type: string
                        enum:
                        - OriginalResource
                        - WorkAPI
              failover:
                description: Replaces a picked member that stops answering, unless more than half of the
                  fleet has. The member is cleared when it returns.
                type: object
                properties:
                  tolerationSeconds:
                    description: How long a member may be not Ready. Defaults to 300.
                    type: integer
                    minimum: 0
                    maximum: 31536000
                    default: 300
              replicaSplit:
                description: Divides each workload's replicas among the picked members, in place of giving
                  each member all of them. With no weights, the shares are equal.
                type: object
                x-kubernetes-validations:
                - rule: '!has(self.weights) || !has(self.capacityProperty)'
                  message: give weights or a capacityProperty, not both
                properties:
                  weights:
                    description: A member has the weight of the first entry that selects it, or else 1.
                    type: array
                    maxItems: 20
                    items:
                      type: object
                      required:
                      - labelSelector
                      - weight
                      properties:
                        labelSelector:
                          type: object
                          x-kubernetes-map-type: atomic
                          properties:
                            matchLabels:
                              description: Labels that must all be present, with these values.
                              type: object
                              maxProperties: 100
                              additionalProperties:
                                type: string
                                maxLength: 63
                            matchExpressions:
                              description: Requirements that must all be met.
                              type: array
                              maxItems: 100
                              items:
                                type: object
                                required:
                                - key
                                - operator
                                x-kubernetes-validations:
                                - rule: (self.operator == 'In' || self.operator == 'NotIn') == (has(self.values)
                                    && size(self.values) > 0)
                                  message: In and NotIn need values; Exists and DoesNotExist take none
                                properties:
                                  key:
                                    type: string
                                    maxLength: 317
                                    pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                                    description: The label's key.
                                  operator:
                                    description: How the label must stand to the values.
                                    type: string
                                    enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                  values:
                                    description: The values for In and NotIn.
                                    type: array
                                    maxItems: 1000
                                    items:
                                      type: string
                                      maxLength: 63
                          description: Selects members by their labels.
                        weight:
                          type: integer
                          minimum: 0
                          maximum: 1000000
                          description: The weight of each of them.
                  capacityProperty:
                    type: string
                    maxLength: 317
                    pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                    description: The member property that is its weight, such as resources.kubernetes-fleet.io/allocatable-cpu.
                  workloads:
                    description: The objects whose spec.replicas is divided. By default, every Deployment,
                      StatefulSet and ReplicaSet. One that a placed autoscaler scales is never divided.
                    type: array
                    maxItems: 100
                    items:
                      type: object
                      required:
                      - kind
                      - name
                      properties:
                        kind:
                          description: The kind, such as Deployment.
                          type: string
                          maxLength: 63
                          pattern: ^[A-Za-z][-A-Za-z0-9]*$
                        name:
                          type: string
                          minLength: 1
                          maxLength: 253
                          description: The object's name.
              paused:
                description: Gives no member a new revision. Drift is still repaired, and an undo goes
                  ahead.
                type: boolean
                default: false
              rollbackTo:
                description: Brings an earlier revision back, once. "lull rollout undo" writes the field;
                  leave it out of your own manifests.
                type: object
                required:
                - revision
                - from
                properties:
                  revision:
                    type: integer
                    minimum: 1
                    description: The revision to bring back.
                  from:
                    type: integer
                    minimum: 1
                    description: status.revision. With any other value, nothing happens.
              suspend:
                description: Stops this placement's writes to members. Status is still reported.
                type: boolean
                default: false
              revisionHistoryLimit:
                description: How many revisions of the content are stored. One that a member is assigned
                  is kept beyond this. Defaults to 10.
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
                enum:
                - ClusterScopeOnly
                - NamespaceAccessible
                default: ClusterScopeOnly
        description: Places objects of its own namespace on member clusters, and keeps them there. A ClusterResourcePlacement
          must have placed the namespace itself, usually with selectionScope NamespaceOnly. Wait for it
          with "kubectl wait --for=condition=Ready".
        x-kubernetes-validations:
        - rule: has(self.spec.resourceSelectors) && !has(self.spec.bundle)
          message: a ResourcePlacement needs resourceSelectors, and takes no bundle
        - rule: '!has(self.spec.resourceSelectors) || self.spec.resourceSelectors.all(s, s.group != ''''
            || s.kind != ''Namespace'')'
          message: a ResourcePlacement cannot select Namespaces; use a ClusterResourcePlacement
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterresourceoverrides.fleet.lull.dev
spec:
  group: fleet.lull.dev
  scope: Cluster
  names:
    kind: ClusterResourceOverride
    singular: clusterresourceoverride
    plural: clusterresourceoverrides
    shortNames:
    - cro
    categories:
    - fleet
    - lull
  versions:
  - name: v1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: Placement
      type: string
      jsonPath: .spec.placement.name
    - name: Accepted
      type: string
      jsonPath: .status.conditions[?(@.type=="Accepted")].status
    - name: Reason
      type: string
      jsonPath: .status.conditions[?(@.type=="Accepted")].reason
    - name: Objects
      type: integer
      jsonPath: .status.matched
    - name: First-Kind
      type: string
      jsonPath: .spec.clusterResourceSelectors[0].kind
    - name: First-Object
      type: string
      jsonPath: .spec.clusterResourceSelectors[0].name
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    - name: Message
      type: string
      priority: 1
      jsonPath: .status.conditions[?(@.type=="Accepted")].message
    subresources:
      status: {}
    schema:
      openAPIV3Schema:
        description: Makes placed objects differ between members. One that selects a Namespace also covers
          all that is inside it. These apply in the order of their names, before any ResourceOverride.
          An edit rolls out like a change of the objects.
        type: object
        required:
        - spec
        properties:
          status:
            description: What the override matches, and where it fails. The placements' statuses show
              its rollout.
            type: object
            properties:
              observedGeneration:
                type: integer
                description: The generation that this describes.
              conditions:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - type
                items:
                  type: object
                  required:
                  - type
                  - status
                  properties:
                    type:
                      type: string
                      description: What the condition is about.
                    status:
                      type: string
                      enum:
                      - 'True'
                      - 'False'
                      - Unknown
                      description: Whether it holds.
                    reason:
                      type: string
                      description: The cause as one word, for programs.
                    message:
                      type: string
                      description: The cause as a sentence, for people.
                    observedGeneration:
                      type: integer
                      description: The generation that it describes.
                    lastTransitionTime:
                      type: string
                      format: date-time
                      description: When its status last changed.
                description: Accepted says whether it matches an object and a member, and can be applied
                  wherever it does.
              matched:
                type: integer
                description: The number of objects that it covers, over all placements.
              placements:
                description: The first 20 placements in which it covers an object, those with failures
                  first.
                type: array
                items:
                  type: object
                  properties:
                    namespace:
                      type: string
                      description: The namespace of a ResourcePlacement.
                    name:
                      type: string
                      description: The placement's name.
                    objects:
                      description: The first 20 objects that it covers.
                      type: array
                      items:
                        description: Names an object.
                        type: object
                        properties:
                          group:
                            type: string
                            description: The API group. Absent for the core group.
                          version:
                            type: string
                            description: The API version.
                          kind:
                            type: string
                            description: The kind.
                          namespace:
                            type: string
                            description: The namespace. Absent for a cluster-scoped object.
                          name:
                            type: string
                            description: The name.
                    objectTotal:
                      type: integer
                      description: The number of objects that it covers.
                    members:
                      type: integer
                      description: The number of picked members that one of its rules selects.
                    failures:
                      description: The first 10 members for which it cannot be applied.
                      type: array
                      items:
                        type: object
                        properties:
                          clusterName:
                            type: string
                            description: The MemberCluster's name.
                          object:
                            description: Names an object.
                            type: object
                            properties:
                              group:
                                type: string
                                description: The API group. Absent for the core group.
                              version:
                                type: string
                                description: The API version.
                              kind:
                                type: string
                                description: The kind.
                              namespace:
                                type: string
                                description: The namespace. Absent for a cluster-scoped object.
                              name:
                                type: string
                                description: The name.
                          message:
                            type: string
                            description: The cause as a sentence, for people.
          spec:
            description: What to override, and how.
            type: object
            required:
            - clusterResourceSelectors
            - policy
            properties:
              placement:
                description: Limits the override to one placement. Without it, any placement of the objects
                  uses it.
                type: object
                required:
                - name
                properties:
                  name:
                    type: string
                    minLength: 1
                    maxLength: 253
                    description: The placement's name.
                  scope:
                    description: Cluster (default) for a ClusterResourcePlacement, Namespaced for a ResourcePlacement
                      in the override's namespace.
                    type: string
                    enum:
                    - Cluster
                    - Namespaced
                    default: Cluster
                x-kubernetes-validations:
                - rule: self.scope == 'Cluster'
                  message: a ClusterResourceOverride can name only a placement of scope Cluster
              clusterResourceSelectors:
                type: array
                minItems: 1
                maxItems: 20
                items:
                  type: object
                  required:
                  - version
                  - kind
                  x-kubernetes-validations:
                  - rule: has(self.name) != has(self.labelSelector)
                    message: give either a name or a labelSelector
                  properties:
                    group:
                      description: The API group, such as apps. Empty for the core group.
                      type: string
                      default: ''
                      maxLength: 253
                      pattern: ^[-a-z0-9.]*$
                    version:
                      description: The API version, such as v1. The object is patched at whichever version
                        it is placed.
                      type: string
                      maxLength: 63
                      pattern: ^[a-z][-a-z0-9]*$
                    kind:
                      description: The kind, such as Deployment.
                      type: string
                      maxLength: 63
                      pattern: ^[A-Za-z][-A-Za-z0-9]*$
                    name:
                      type: string
                      minLength: 1
                      maxLength: 253
                      description: The object's name.
                    labelSelector:
                      type: object
                      x-kubernetes-map-type: atomic
                      properties:
                        matchLabels:
                          description: Labels that must all be present, with these values.
                          type: object
                          maxProperties: 100
                          additionalProperties:
                            type: string
                            maxLength: 63
                        matchExpressions:
                          description: Requirements that must all be met.
                          type: array
                          maxItems: 100
                          items:
                            type: object
                            required:
                            - key
                            - operator
                            x-kubernetes-validations:
                            - rule: (self.operator == 'In' || self.operator == 'NotIn') == (has(self.values)
                                && size(self.values) > 0)
                              message: In and NotIn need values; Exists and DoesNotExist take none
                            properties:
                              key:
                                type: string
                                maxLength: 317
                                pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                                description: The label's key.
                              operator:
                                description: How the label must stand to the values.
                                type: string
                                enum:
                                - In
                                - NotIn
                                - Exists
                                - DoesNotExist
                              values:
                                description: The values for In and NotIn.
                                type: array
                                maxItems: 1000
                                items:
                                  type: string
                                  maxLength: 63
                      description: Selects the objects that have these labels before any override.
                    namespace:
                      type: string
                      minLength: 1
                      maxLength: 253
                      description: For a ClusterResourceOverride, the objects' namespace. Without it,
                        a labelSelector selects in every namespace.
                description: The objects to override. A name alone means a cluster-scoped object; for
                  a namespaced one, give its namespace too.
              policy:
                description: What to change, on which members.
                type: object
                required:
                - overrideRules
                properties:
                  overrideRules:
                    description: Every rule that selects a member applies there, in this order.
                    type: array
                    minItems: 1
                    maxItems: 20
                    items:
                      type: object
                      x-kubernetes-validations:
                      - rule: (self.overrideType == 'JSONPatch') == (has(self.jsonPatchOverrides) && size(self.jsonPatchOverrides)
                          > 0)
                        message: JSONPatch needs jsonPatchOverrides, and Delete takes none
                      properties:
                        clusterSelector:
                          description: The members that the rule is for. Without it, the rule is for none.
                          type: object
                          properties:
                            clusterSelectorTerms:
                              description: A member must match any one term. With no terms, every member
                                does.
                              type: array
                              maxItems: 10
                              items:
                                type: object
                                properties:
                                  labelSelector:
                                    type: object
                                    x-kubernetes-map-type: atomic
                                    properties:
                                      matchLabels:
                                        description: Labels that must all be present, with these values.
                                        type: object
                                        maxProperties: 100
                                        additionalProperties:
                                          type: string
                                          maxLength: 63
                                      matchExpressions:
                                        description: Requirements that must all be met.
                                        type: array
                                        maxItems: 100
                                        items:
                                          type: object
                                          required:
                                          - key
                                          - operator
                                          x-kubernetes-validations:
                                          - rule: (self.operator == 'In' || self.operator == 'NotIn')
                                              == (has(self.values) && size(self.values) > 0)
                                            message: In and NotIn need values; Exists and DoesNotExist
                                              take none
                                          properties:
                                            key:
                                              type: string
                                              maxLength: 317
                                              pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                                              description: The label's key.
                                            operator:
                                              description: How the label must stand to the values.
                                              type: string
                                              enum:
                                              - In
                                              - NotIn
                                              - Exists
                                              - DoesNotExist
                                            values:
                                              description: The values for In and NotIn.
                                              type: array
                                              maxItems: 1000
                                              items:
                                                type: string
                                                maxLength: 63
                                    description: The labels that the MemberCluster must have.
                        overrideType:
                          description: JSONPatch (default) changes the objects. Delete withholds them
                            from the member.
                          type: string
                          enum:
                          - JSONPatch
                          - Delete
                          default: JSONPatch
                        jsonPatchOverrides:
                          description: The operations of a JSON Patch (RFC 6902), in order. One that fails
                            on a member fails the placement on that member only, and the placement's status
                            says why.
                          type: array
                          maxItems: 20
                          items:
                            type: object
                            required:
                            - op
                            - path
                            properties:
                              op:
                                description: The operation. For remove and replace, the path must exist.
                                type: string
                                enum:
                                - add
                                - remove
                                - replace
                              path:
                                type: string
                                maxLength: 512
                                pattern: ^(/([^/~]|~[01])+)+$
                                description: A JSON pointer, such as /spec/replicas. Write a slash within
                                  a key as ~1. Of metadata, only labels and annotations may be changed;
                                  kind, apiVersion and status may not.
                                x-kubernetes-validations:
                                - rule: '!self.matches(''^/(apiVersion|kind|status)(/|$)'')'
                                  message: no override may touch apiVersion, kind or status
                                - rule: '!self.matches(''^/metadata(/|$)'') || self.matches(''^/metadata/(labels|annotations)(/|$)'')'
                                  message: of metadata, an override may touch only labels and annotations
                                - rule: '!self.matches(''^/metadata/[a-z]+/((fleet|applied)[.])?lull[.]dev~1'')'
                                  message: no override may touch Lull's marks
                              value:
                                description: Any JSON value, for add and replace. Inside its strings,
                                  ${MEMBER-CLUSTER-NAME} becomes the member's name and ${MEMBER-CLUSTER-LABEL-KEY-<key>}
                                  the value of its label <key>.
                                x-kubernetes-preserve-unknown-fields: true
                                nullable: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: resourceoverrides.fleet.lull.dev
spec:
  group: fleet.lull.dev
  scope: Namespaced
  names:
    kind: ResourceOverride
    singular: resourceoverride
    plural: resourceoverrides
    shortNames:
    - ro
    categories:
    - fleet
    - lull
  versions:
  - name: v1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: Placement
      type: string
      jsonPath: .spec.placement.name
    - name: Accepted
      type: string
      jsonPath: .status.conditions[?(@.type=="Accepted")].status
    - name: Reason
      type: string
      jsonPath: .status.conditions[?(@.type=="Accepted")].reason
    - name: Objects
      type: integer
      jsonPath: .status.matched
    - name: First-Kind
      type: string
      jsonPath: .spec.resourceSelectors[0].kind
    - name: First-Object
      type: string
      jsonPath: .spec.resourceSelectors[0].name
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    - name: Message
      type: string
      priority: 1
      jsonPath: .status.conditions[?(@.type=="Accepted")].message
    subresources:
      status: {}
    schema:
      openAPIV3Schema:
        description: Makes placed objects of its own namespace differ between members. These apply in
          the order of their names, after every ClusterResourceOverride. An edit rolls out like a change
          of the objects.
        type: object
        required:
        - spec
        properties:
          status:
            description: What the override matches, and where it fails. The placements' statuses show
              its rollout.
            type: object
            properties:
              observedGeneration:
                type: integer
                description: The generation that this describes.
              conditions:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - type
                items:
                  type: object
                  required:
                  - type
                  - status
                  properties:
                    type:
                      type: string
                      description: What the condition is about.
                    status:
                      type: string
                      enum:
                      - 'True'
                      - 'False'
                      - Unknown
                      description: Whether it holds.
                    reason:
                      type: string
                      description: The cause as one word, for programs.
                    message:
                      type: string
                      description: The cause as a sentence, for people.
                    observedGeneration:
                      type: integer
                      description: The generation that it describes.
                    lastTransitionTime:
                      type: string
                      format: date-time
                      description: When its status last changed.
                description: Accepted says whether it matches an object and a member, and can be applied
                  wherever it does.
              matched:
                type: integer
                description: The number of objects that it covers, over all placements.
              placements:
                description: The first 20 placements in which it covers an object, those with failures
                  first.
                type: array
                items:
                  type: object
                  properties:
                    namespace:
                      type: string
                      description: The namespace of a ResourcePlacement.
                    name:
                      type: string
                      description: The placement's name.
                    objects:
                      description: The first 20 objects that it covers.
                      type: array
                      items:
                        description: Names an object.
                        type: object
                        properties:
                          group:
                            type: string
                            description: The API group. Absent for the core group.
                          version:
                            type: string
                            description: The API version.
                          kind:
                            type: string
                            description: The kind.
                          namespace:
                            type: string
                            description: The namespace. Absent for a cluster-scoped object.
                          name:
                            type: string
                            description: The name.
                    objectTotal:
                      type: integer
                      description: The number of objects that it covers.
                    members:
                      type: integer
                      description: The number of picked members that one of its rules selects.
                    failures:
                      description: The first 10 members for which it cannot be applied.
                      type: array
                      items:
                        type: object
                        properties:
                          clusterName:
                            type: string
                            description: The MemberCluster's name.
                          object:
                            description: Names an object.
                            type: object
                            properties:
                              group:
                                type: string
                                description: The API group. Absent for the core group.
                              version:
                                type: string
                                description: The API version.
                              kind:
                                type: string
                                description: The kind.
                              namespace:
                                type: string
                                description: The namespace. Absent for a cluster-scoped object.
                              name:
                                type: string
                                description: The name.
                          message:
                            type: string
                            description: The cause as a sentence, for people.
          spec:
            description: What to override, and how.
            type: object
            required:
            - resourceSelectors
            - policy
            properties:
              placement:
                description: Limits the override to one placement. Without it, any placement of the objects
                  uses it.
                type: object
                required:
                - name
                properties:
                  name:
                    type: string
                    minLength: 1
                    maxLength: 253
                    description: The placement's name.
                  scope:
                    description: Cluster (default) for a ClusterResourcePlacement, Namespaced for a ResourcePlacement
                      in the override's namespace.
                    type: string
                    enum:
                    - Cluster
                    - Namespaced
                    default: Cluster
              resourceSelectors:
                type: array
                minItems: 1
                maxItems: 20
                items:
                  type: object
                  required:
                  - version
                  - kind
                  x-kubernetes-validations:
                  - rule: has(self.name) != has(self.labelSelector)
                    message: give either a name or a labelSelector
                  properties:
                    group:
                      description: The API group, such as apps. Empty for the core group.
                      type: string
                      default: ''
                      maxLength: 253
                      pattern: ^[-a-z0-9.]*$
                    version:
                      description: The API version, such as v1. The object is patched at whichever version
                        it is placed.
                      type: string
                      maxLength: 63
                      pattern: ^[a-z][-a-z0-9]*$
                    kind:
                      description: The kind, such as Deployment.
                      type: string
                      maxLength: 63
                      pattern: ^[A-Za-z][-A-Za-z0-9]*$
                    name:
                      type: string
                      minLength: 1
                      maxLength: 253
                      description: The object's name.
                    labelSelector:
                      type: object
                      x-kubernetes-map-type: atomic
                      properties:
                        matchLabels:
                          description: Labels that must all be present, with these values.
                          type: object
                          maxProperties: 100
                          additionalProperties:
                            type: string
                            maxLength: 63
                        matchExpressions:
                          description: Requirements that must all be met.
                          type: array
                          maxItems: 100
                          items:
                            type: object
                            required:
                            - key
                            - operator
                            x-kubernetes-validations:
                            - rule: (self.operator == 'In' || self.operator == 'NotIn') == (has(self.values)
                                && size(self.values) > 0)
                              message: In and NotIn need values; Exists and DoesNotExist take none
                            properties:
                              key:
                                type: string
                                maxLength: 317
                                pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                                description: The label's key.
                              operator:
                                description: How the label must stand to the values.
                                type: string
                                enum:
                                - In
                                - NotIn
                                - Exists
                                - DoesNotExist
                              values:
                                description: The values for In and NotIn.
                                type: array
                                maxItems: 1000
                                items:
                                  type: string
                                  maxLength: 63
                      description: Selects the objects that have these labels before any override.
                    namespace:
                      type: string
                      minLength: 1
                      maxLength: 253
                      description: For a ClusterResourceOverride, the objects' namespace. Without it,
                        a labelSelector selects in every namespace.
                description: The objects to override, in this namespace. RBAC kinds are refused.
                x-kubernetes-validations:
                - rule: self.all(s, s.group != 'rbac.authorization.k8s.io')
                  message: a ResourceOverride may not touch RBAC kinds
                - rule: self.all(s, !has(s.__namespace__))
                  message: a ResourceOverride selects in its own namespace, and takes no other
              policy:
                description: What to change, on which members.
                type: object
                required:
                - overrideRules
                properties:
                  overrideRules:
                    description: Every rule that selects a member applies there, in this order.
                    type: array
                    minItems: 1
                    maxItems: 20
                    items:
                      type: object
                      x-kubernetes-validations:
                      - rule: (self.overrideType == 'JSONPatch') == (has(self.jsonPatchOverrides) && size(self.jsonPatchOverrides)
                          > 0)
                        message: JSONPatch needs jsonPatchOverrides, and Delete takes none
                      properties:
                        clusterSelector:
                          description: The members that the rule is for. Without it, the rule is for none.
                          type: object
                          properties:
                            clusterSelectorTerms:
                              description: A member must match any one term. With no terms, every member
                                does.
                              type: array
                              maxItems: 10
                              items:
                                type: object
                                properties:
                                  labelSelector:
                                    type: object
                                    x-kubernetes-map-type: atomic
                                    properties:
                                      matchLabels:
                                        description: Labels that must all be present, with these values.
                                        type: object
                                        maxProperties: 100
                                        additionalProperties:
                                          type: string
                                          maxLength: 63
                                      matchExpressions:
                                        description: Requirements that must all be met.
                                        type: array
                                        maxItems: 100
                                        items:
                                          type: object
                                          required:
                                          - key
                                          - operator
                                          x-kubernetes-validations:
                                          - rule: (self.operator == 'In' || self.operator == 'NotIn')
                                              == (has(self.values) && size(self.values) > 0)
                                            message: In and NotIn need values; Exists and DoesNotExist
                                              take none
                                          properties:
                                            key:
                                              type: string
                                              maxLength: 317
                                              pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                                              description: The label's key.
                                            operator:
                                              description: How the label must stand to the values.
                                              type: string
                                              enum:
                                              - In
                                              - NotIn
                                              - Exists
                                              - DoesNotExist
                                            values:
                                              description: The values for In and NotIn.
                                              type: array
                                              maxItems: 1000
                                              items:
                                                type: string
                                                maxLength: 63
                                    description: The labels that the MemberCluster must have.
                        overrideType:
                          description: JSONPatch (default) changes the objects. Delete withholds them
                            from the member.
                          type: string
                          enum:
                          - JSONPatch
                          - Delete
                          default: JSONPatch
                        jsonPatchOverrides:
                          description: The operations of a JSON Patch (RFC 6902), in order. One that fails
                            on a member fails the placement on that member only, and the placement's status
                            says why.
                          type: array
                          maxItems: 20
                          items:
                            type: object
                            required:
                            - op
                            - path
                            properties:
                              op:
                                description: The operation. For remove and replace, the path must exist.
                                type: string
                                enum:
                                - add
                                - remove
                                - replace
                              path:
                                type: string
                                maxLength: 512
                                pattern: ^(/([^/~]|~[01])+)+$
                                description: A JSON pointer, such as /spec/replicas. Write a slash within
                                  a key as ~1. Of metadata, only labels and annotations may be changed;
                                  kind, apiVersion and status may not.
                                x-kubernetes-validations:
                                - rule: '!self.matches(''^/(apiVersion|kind|status)(/|$)'')'
                                  message: no override may touch apiVersion, kind or status
                                - rule: '!self.matches(''^/metadata(/|$)'') || self.matches(''^/metadata/(labels|annotations)(/|$)'')'
                                  message: of metadata, an override may touch only labels and annotations
                                - rule: '!self.matches(''^/metadata/[a-z]+/((fleet|applied)[.])?lull[.]dev~1'')'
                                  message: no override may touch Lull's marks
                              value:
                                description: Any JSON value, for add and replace. Inside its strings,
                                  ${MEMBER-CLUSTER-NAME} becomes the member's name and ${MEMBER-CLUSTER-LABEL-KEY-<key>}
                                  the value of its label <key>.
                                x-kubernetes-preserve-unknown-fields: true
                                nullable: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterresourceenvelopes.fleet.lull.dev
spec:
  group: fleet.lull.dev
  scope: Cluster
  names:
    kind: ClusterResourceEnvelope
    singular: clusterresourceenvelope
    plural: clusterresourceenvelopes
    shortNames:
    - cre
    categories:
    - fleet
    - lull
  versions:
  - name: v1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        type: object
        required:
        - data
        properties:
          data:
            description: One manifest for each key, such as deployment.yaml. Whoever may read the envelope
              reads them all, so keep Secrets out of it.
            type: object
            minProperties: 1
            maxProperties: 50
            additionalProperties:
              type: object
              x-kubernetes-preserve-unknown-fields: true
        description: Holds cluster-scoped objects that are not to exist on the hub. A ClusterResourcePlacement
          that selects it places them, and not the envelope.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: resourceenvelopes.fleet.lull.dev
spec:
  group: fleet.lull.dev
  scope: Namespaced
  names:
    kind: ResourceEnvelope
    singular: resourceenvelope
    plural: resourceenvelopes
    shortNames:
    - renv
    categories:
    - fleet
    - lull
  versions:
  - name: v1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        type: object
        required:
        - data
        properties:
          data:
            description: One manifest for each key, such as deployment.yaml. Whoever may read the envelope
              reads them all, so keep Secrets out of it.
            type: object
            minProperties: 1
            maxProperties: 50
            additionalProperties:
              type: object
              x-kubernetes-preserve-unknown-fields: true
        description: Holds objects of its own namespace that are not to exist on the hub. A placement
          that selects it, or its whole namespace, places them, and not the envelope.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterstagedupdatestrategies.fleet.lull.dev
spec:
  group: fleet.lull.dev
  scope: Cluster
  names:
    kind: ClusterStagedUpdateStrategy
    singular: clusterstagedupdatestrategy
    plural: clusterstagedupdatestrategies
    shortNames:
    - csus
    categories:
    - fleet
    - lull
  versions:
  - name: v1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: First-Stage
      type: string
      jsonPath: .spec.stages[0].name
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        type: object
        required:
        - spec
        properties:
          spec:
            description: The stages. A release keeps them as they were when it began.
            type: object
            required:
            - stages
            properties:
              stages:
                description: In order. Every picked member must be in one.
                type: array
                minItems: 1
                maxItems: 31
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - name
                items:
                  type: object
                  required:
                  - name
                  properties:
                    name:
                      description: The stage's name, in small letters, digits and hyphens.
                      type: string
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    labelSelector:
                      type: object
                      x-kubernetes-map-type: atomic
                      properties:
                        matchLabels:
                          description: Labels that must all be present, with these values.
                          type: object
                          maxProperties: 100
                          additionalProperties:
                            type: string
                            maxLength: 63
                        matchExpressions:
                          description: Requirements that must all be met.
                          type: array
                          maxItems: 100
                          items:
                            type: object
                            required:
                            - key
                            - operator
                            x-kubernetes-validations:
                            - rule: (self.operator == 'In' || self.operator == 'NotIn') == (has(self.values)
                                && size(self.values) > 0)
                              message: In and NotIn need values; Exists and DoesNotExist take none
                            properties:
                              key:
                                type: string
                                maxLength: 317
                                pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                                description: The label's key.
                              operator:
                                description: How the label must stand to the values.
                                type: string
                                enum:
                                - In
                                - NotIn
                                - Exists
                                - DoesNotExist
                              values:
                                description: The values for In and NotIn.
                                type: array
                                maxItems: 1000
                                items:
                                  type: string
                                  maxLength: 63
                      description: Selects the stage's members. An empty one selects all, and without
                        one it has none.
                    sortingLabelKey:
                      type: string
                      maxLength: 317
                      pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                      description: A member label with whole numbers, which orders the stage. By default
                        names do.
                    maxConcurrency:
                      description: 'How many members of the stage are updated together: a number, or a
                        percentage that is rounded down to at least 1. Defaults to 1.'
                      x-kubernetes-int-or-string: true
                      anyOf:
                      - type: integer
                      - type: string
                      minimum: 1
                      maximum: 999999999
                      pattern: ^(100|[1-9][0-9]?)%$
                      default: 1
                    beforeStageTasks:
                      description: An approval that the stage waits for.
                      type: array
                      maxItems: 1
                      items:
                        type: object
                        required:
                        - type
                        x-kubernetes-validations:
                        - rule: has(self.waitTime) == (self.type == 'TimedWait')
                          message: a TimedWait needs a waitTime, and an Approval takes none
                        properties:
                          type:
                            type: string
                            enum:
                            - TimedWait
                            - Approval
                            description: What the task waits for.
                          waitTime:
                            description: How long a TimedWait lasts, such as 90s or 1h30m.
                            type: string
                            maxLength: 40
                            pattern: ^(0|([0-9]{1,6}(\.[0-9]{1,6})?[hms]){1,3})$
                      x-kubernetes-validations:
                      - rule: self.all(t, t.type == 'Approval')
                        message: only an Approval can come before a stage
                    afterStageTasks:
                      description: What must happen once the stage's members are updated. The tasks run
                        side by side.
                      type: array
                      maxItems: 2
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys:
                      - type
                      items:
                        type: object
                        required:
                        - type
                        x-kubernetes-validations:
                        - rule: has(self.waitTime) == (self.type == 'TimedWait')
                          message: a TimedWait needs a waitTime, and an Approval takes none
                        properties:
                          type:
                            type: string
                            enum:
                            - TimedWait
                            - Approval
                            description: What the task waits for.
                          waitTime:
                            description: How long a TimedWait lasts, such as 90s or 1h30m.
                            type: string
                            maxLength: 40
                            pattern: ^(0|([0-9]{1,6}(\.[0-9]{1,6})?[hms]){1,3})$
        description: The stages in which a ClusterResourcePlacement's revisions reach its members.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: stagedupdatestrategies.fleet.lull.dev
spec:
  group: fleet.lull.dev
  scope: Namespaced
  names:
    kind: StagedUpdateStrategy
    singular: stagedupdatestrategy
    plural: stagedupdatestrategies
    shortNames:
    - sus
    categories:
    - fleet
    - lull
  versions:
  - name: v1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: First-Stage
      type: string
      jsonPath: .spec.stages[0].name
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        type: object
        required:
        - spec
        properties:
          spec:
            description: The stages. A release keeps them as they were when it began.
            type: object
            required:
            - stages
            properties:
              stages:
                description: In order. Every picked member must be in one.
                type: array
                minItems: 1
                maxItems: 31
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - name
                items:
                  type: object
                  required:
                  - name
                  properties:
                    name:
                      description: The stage's name, in small letters, digits and hyphens.
                      type: string
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    labelSelector:
                      type: object
                      x-kubernetes-map-type: atomic
                      properties:
                        matchLabels:
                          description: Labels that must all be present, with these values.
                          type: object
                          maxProperties: 100
                          additionalProperties:
                            type: string
                            maxLength: 63
                        matchExpressions:
                          description: Requirements that must all be met.
                          type: array
                          maxItems: 100
                          items:
                            type: object
                            required:
                            - key
                            - operator
                            x-kubernetes-validations:
                            - rule: (self.operator == 'In' || self.operator == 'NotIn') == (has(self.values)
                                && size(self.values) > 0)
                              message: In and NotIn need values; Exists and DoesNotExist take none
                            properties:
                              key:
                                type: string
                                maxLength: 317
                                pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                                description: The label's key.
                              operator:
                                description: How the label must stand to the values.
                                type: string
                                enum:
                                - In
                                - NotIn
                                - Exists
                                - DoesNotExist
                              values:
                                description: The values for In and NotIn.
                                type: array
                                maxItems: 1000
                                items:
                                  type: string
                                  maxLength: 63
                      description: Selects the stage's members. An empty one selects all, and without
                        one it has none.
                    sortingLabelKey:
                      type: string
                      maxLength: 317
                      pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                      description: A member label with whole numbers, which orders the stage. By default
                        names do.
                    maxConcurrency:
                      description: 'How many members of the stage are updated together: a number, or a
                        percentage that is rounded down to at least 1. Defaults to 1.'
                      x-kubernetes-int-or-string: true
                      anyOf:
                      - type: integer
                      - type: string
                      minimum: 1
                      maximum: 999999999
                      pattern: ^(100|[1-9][0-9]?)%$
                      default: 1
                    beforeStageTasks:
                      description: An approval that the stage waits for.
                      type: array
                      maxItems: 1
                      items:
                        type: object
                        required:
                        - type
                        x-kubernetes-validations:
                        - rule: has(self.waitTime) == (self.type == 'TimedWait')
                          message: a TimedWait needs a waitTime, and an Approval takes none
                        properties:
                          type:
                            type: string
                            enum:
                            - TimedWait
                            - Approval
                            description: What the task waits for.
                          waitTime:
                            description: How long a TimedWait lasts, such as 90s or 1h30m.
                            type: string
                            maxLength: 40
                            pattern: ^(0|([0-9]{1,6}(\.[0-9]{1,6})?[hms]){1,3})$
                      x-kubernetes-validations:
                      - rule: self.all(t, t.type == 'Approval')
                        message: only an Approval can come before a stage
                    afterStageTasks:
                      description: What must happen once the stage's members are updated. The tasks run
                        side by side.
                      type: array
                      maxItems: 2
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys:
                      - type
                      items:
                        type: object
                        required:
                        - type
                        x-kubernetes-validations:
                        - rule: has(self.waitTime) == (self.type == 'TimedWait')
                          message: a TimedWait needs a waitTime, and an Approval takes none
                        properties:
                          type:
                            type: string
                            enum:
                            - TimedWait
                            - Approval
                            description: What the task waits for.
                          waitTime:
                            description: How long a TimedWait lasts, such as 90s or 1h30m.
                            type: string
                            maxLength: 40
                            pattern: ^(0|([0-9]{1,6}(\.[0-9]{1,6})?[hms]){1,3})$
        description: The stages in which the revisions of a ResourcePlacement in this namespace reach
          its members.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterstagedupdateruns.fleet.lull.dev
spec:
  group: fleet.lull.dev
  scope: Cluster
  names:
    kind: ClusterStagedUpdateRun
    singular: clusterstagedupdaterun
    plural: clusterstagedupdateruns
    shortNames:
    - csur
    categories:
    - fleet
    - lull
  versions:
  - name: v1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: Placement
      type: string
      jsonPath: .spec.placementName
    - name: Index
      type: string
      jsonPath: .status.resourceSnapshotIndexUsed
    - name: Initialized
      type: string
      jsonPath: .status.conditions[?(@.type=="Initialized")].status
    - name: Progressing
      type: string
      jsonPath: .status.conditions[?(@.type=="Progressing")].status
    - name: Succeeded
      type: string
      jsonPath: .status.conditions[?(@.type=="Succeeded")].status
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    - name: Strategy
      type: string
      priority: 1
      jsonPath: .spec.stagedRolloutStrategyName
    subresources:
      status: {}
    schema:
      openAPIV3Schema:
        type: object
        required:
        - spec
        x-kubernetes-validations:
        - rule: size(self.metadata.name) < 128
          message: the name of a run has at most 127 characters
        properties:
          spec:
            description: What to release, and how. Only state can be changed.
            type: object
            required:
            - placementName
            - stagedRolloutStrategyName
            x-kubernetes-validations:
            - rule: self.placementName == oldSelf.placementName && self.stagedRolloutStrategyName == oldSelf.stagedRolloutStrategyName
                && self.resourceSnapshotIndex == oldSelf.resourceSnapshotIndex
              message: only state can be changed; create another run
            - rule: self.state == oldSelf.state || self.state == 'Run' || (self.state == 'Stop' && oldSelf.state
                == 'Run')
              message: state goes from Initialize to Run, and then between Run and Stop
            properties:
              placementName:
                type: string
                minLength: 1
                maxLength: 253
                description: The placement's name.
              resourceSnapshotIndex:
                description: The revision's number less one, so "0" is the first. By default, what the
                  hub holds now.
                type: string
                default: ''
                maxLength: 15
                pattern: ^[0-9]*$
              stagedRolloutStrategyName:
                type: string
                minLength: 1
                maxLength: 253
                description: The staged update strategy's name.
              state:
                description: |-
                  Initialize (default): fixes the revision and the stages, and changes no member.
                  Run: starts or resumes, and ends any other run of the placement.
                  Stop: gives the revision to no further member.
                type: string
                enum:
                - Initialize
                - Run
                - Stop
                default: Initialize
          status:
            description: How far the run has come.
            type: object
            properties:
              conditions:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - type
                items:
                  type: object
                  required:
                  - type
                  - status
                  properties:
                    type:
                      type: string
                      description: What the condition is about.
                    status:
                      type: string
                      enum:
                      - 'True'
                      - 'False'
                      - Unknown
                      description: Whether it holds.
                    reason:
                      type: string
                      description: The cause as one word, for programs.
                    message:
                      type: string
                      description: The cause as a sentence, for people.
                    observedGeneration:
                      type: integer
                      description: The generation that it describes.
                    lastTransitionTime:
                      type: string
                      format: date-time
                      description: When its status last changed.
                description: Initialized, Progressing once it has started, and Succeeded once it is over.
              resourceSnapshotIndexUsed:
                type: string
                description: The revision's number less one.
              policySnapshotIndexUsed:
                type: string
                description: Never set. It lets a run that KubeFleet exported be applied.
              appliedStrategy:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                description: Never set. It lets a run that KubeFleet exported be applied.
              policyObservedClusterCount:
                type: integer
                description: The number of picked members.
              stagedUpdateStrategySnapshot:
                description: The stages. A release keeps them as they were when it began.
                type: object
                required:
                - stages
                properties:
                  stages:
                    description: In order. Every picked member must be in one.
                    type: array
                    minItems: 1
                    maxItems: 31
                    x-kubernetes-list-type: map
                    x-kubernetes-list-map-keys:
                    - name
                    items:
                      type: object
                      required:
                      - name
                      properties:
                        name:
                          description: The stage's name, in small letters, digits and hyphens.
                          type: string
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                        labelSelector:
                          type: object
                          x-kubernetes-map-type: atomic
                          properties:
                            matchLabels:
                              description: Labels that must all be present, with these values.
                              type: object
                              maxProperties: 100
                              additionalProperties:
                                type: string
                                maxLength: 63
                            matchExpressions:
                              description: Requirements that must all be met.
                              type: array
                              maxItems: 100
                              items:
                                type: object
                                required:
                                - key
                                - operator
                                x-kubernetes-validations:
                                - rule: (self.operator == 'In' || self.operator == 'NotIn') == (has(self.values)
                                    && size(self.values) > 0)
                                  message: In and NotIn need values; Exists and DoesNotExist take none
                                properties:
                                  key:
                                    type: string
                                    maxLength: 317
                                    pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                                    description: The label's key.
                                  operator:
                                    description: How the label must stand to the values.
                                    type: string
                                    enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                  values:
                                    description: The values for In and NotIn.
                                    type: array
                                    maxItems: 1000
                                    items:
                                      type: string
                                      maxLength: 63
                          description: Selects the stage's members. An empty one selects all, and without
                            one it has none.
                        sortingLabelKey:
                          type: string
                          maxLength: 317
                          pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                          description: A member label with whole numbers, which orders the stage. By default
                            names do.
                        maxConcurrency:
                          description: 'How many members of the stage are updated together: a number,
                            or a percentage that is rounded down to at least 1. Defaults to 1.'
                          x-kubernetes-int-or-string: true
                          anyOf:
                          - type: integer
                          - type: string
                          minimum: 1
                          maximum: 999999999
                          pattern: ^(100|[1-9][0-9]?)%$
                          default: 1
                        beforeStageTasks:
                          description: An approval that the stage waits for.
                          type: array
                          maxItems: 1
                          items:
                            type: object
                            required:
                            - type
                            x-kubernetes-validations:
                            - rule: has(self.waitTime) == (self.type == 'TimedWait')
                              message: a TimedWait needs a waitTime, and an Approval takes none
                            properties:
                              type:
                                type: string
                                enum:
                                - TimedWait
                                - Approval
                                description: What the task waits for.
                              waitTime:
                                description: How long a TimedWait lasts, such as 90s or 1h30m.
                                type: string
                                maxLength: 40
                                pattern: ^(0|([0-9]{1,6}(\.[0-9]{1,6})?[hms]){1,3})$
                          x-kubernetes-validations:
                          - rule: self.all(t, t.type == 'Approval')
                            message: only an Approval can come before a stage
                        afterStageTasks:
                          description: What must happen once the stage's members are updated. The tasks
                            run side by side.
                          type: array
                          maxItems: 2
                          x-kubernetes-list-type: map
                          x-kubernetes-list-map-keys:
                          - type
                          items:
                            type: object
                            required:
                            - type
                            x-kubernetes-validations:
                            - rule: has(self.waitTime) == (self.type == 'TimedWait')
                              message: a TimedWait needs a waitTime, and an Approval takes none
                            properties:
                              type:
                                type: string
                                enum:
                                - TimedWait
                                - Approval
                                description: What the task waits for.
                              waitTime:
                                description: How long a TimedWait lasts, such as 90s or 1h30m.
                                type: string
                                maxLength: 40
                                pattern: ^(0|([0-9]{1,6}(\.[0-9]{1,6})?[hms]){1,3})$
              stagesStatus:
                description: The stages, in order.
                type: array
                items:
                  type: object
                  properties:
                    stageName:
                      type: string
                      description: The stage's name.
                    clusters:
                      description: Its first 100 members, in order.
                      type: array
                      items:
                        type: object
                        properties:
                          clusterName:
                            type: string
                            description: The MemberCluster's name.
                          conditions:
                            type: array
                            x-kubernetes-list-type: map
                            x-kubernetes-list-map-keys:
                            - type
                            items:
                              type: object
                              required:
                              - type
                              - status
                              properties:
                                type:
                                  type: string
                                  description: What the condition is about.
                                status:
                                  type: string
                                  enum:
                                  - 'True'
                                  - 'False'
                                  - Unknown
                                  description: Whether it holds.
                                reason:
                                  type: string
                                  description: The cause as one word, for programs.
                                message:
                                  type: string
                                  description: The cause as a sentence, for people.
                                observedGeneration:
                                  type: integer
                                  description: The generation that it describes.
                                lastTransitionTime:
                                  type: string
                                  format: date-time
                                  description: When its status last changed.
                            description: Started once it has the revision, and Succeeded once it has proved
                              it.
                    beforeStageTaskStatus:
                      type: array
                      items:
                        type: object
                        properties:
                          type:
                            type: string
                            description: TimedWait or Approval.
                          approvalRequestName:
                            type: string
                            description: The name of an Approval's request.
                          conditions:
                            type: array
                            x-kubernetes-list-type: map
                            x-kubernetes-list-map-keys:
                            - type
                            items:
                              type: object
                              required:
                              - type
                              - status
                              properties:
                                type:
                                  type: string
                                  description: What the condition is about.
                                status:
                                  type: string
                                  enum:
                                  - 'True'
                                  - 'False'
                                  - Unknown
                                  description: Whether it holds.
                                reason:
                                  type: string
                                  description: The cause as one word, for programs.
                                message:
                                  type: string
                                  description: The cause as a sentence, for people.
                                observedGeneration:
                                  type: integer
                                  description: The generation that it describes.
                                lastTransitionTime:
                                  type: string
                                  format: date-time
                                  description: When its status last changed.
                            description: ApprovalRequestCreated and ApprovalRequestApproved, or WaitTimeElapsed.
                      description: The tasks before the stage.
                    afterStageTaskStatus:
                      type: array
                      items:
                        type: object
                        properties:
                          type:
                            type: string
                            description: TimedWait or Approval.
                          approvalRequestName:
                            type: string
                            description: The name of an Approval's request.
                          conditions:
                            type: array
                            x-kubernetes-list-type: map
                            x-kubernetes-list-map-keys:
                            - type
                            items:
                              type: object
                              required:
                              - type
                              - status
                              properties:
                                type:
                                  type: string
                                  description: What the condition is about.
                                status:
                                  type: string
                                  enum:
                                  - 'True'
                                  - 'False'
                                  - Unknown
                                  description: Whether it holds.
                                reason:
                                  type: string
                                  description: The cause as one word, for programs.
                                message:
                                  type: string
                                  description: The cause as a sentence, for people.
                                observedGeneration:
                                  type: integer
                                  description: The generation that it describes.
                                lastTransitionTime:
                                  type: string
                                  format: date-time
                                  description: When its status last changed.
                            description: ApprovalRequestCreated and ApprovalRequestApproved, or WaitTimeElapsed.
                      description: The tasks after the stage.
                    startTime:
                      type: string
                      format: date-time
                      description: When its updates began.
                    endTime:
                      type: string
                      format: date-time
                      description: When its last task ended.
                    conditions:
                      type: array
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys:
                      - type
                      items:
                        type: object
                        required:
                        - type
                        - status
                        properties:
                          type:
                            type: string
                            description: What the condition is about.
                          status:
                            type: string
                            enum:
                            - 'True'
                            - 'False'
                            - Unknown
                            description: Whether it holds.
                          reason:
                            type: string
                            description: The cause as one word, for programs.
                          message:
                            type: string
                            description: The cause as a sentence, for people.
                          observedGeneration:
                            type: integer
                            description: The generation that it describes.
                          lastTransitionTime:
                            type: string
                            format: date-time
                            description: When its status last changed.
                      description: Progressing once it is reached, and Succeeded once it has ended.
              deletionStageStatus:
                type: object
                properties:
                  stageName:
                    type: string
                    description: The stage's name.
                  clusters:
                    description: Its first 100 members, in order.
                    type: array
                    items:
                      type: object
                      properties:
                        clusterName:
                          type: string
                          description: The MemberCluster's name.
                        conditions:
                          type: array
                          x-kubernetes-list-type: map
                          x-kubernetes-list-map-keys:
                          - type
                          items:
                            type: object
                            required:
                            - type
                            - status
                            properties:
                              type:
                                type: string
                                description: What the condition is about.
                              status:
                                type: string
                                enum:
                                - 'True'
                                - 'False'
                                - Unknown
                                description: Whether it holds.
                              reason:
                                type: string
                                description: The cause as one word, for programs.
                              message:
                                type: string
                                description: The cause as a sentence, for people.
                              observedGeneration:
                                type: integer
                                description: The generation that it describes.
                              lastTransitionTime:
                                type: string
                                format: date-time
                                description: When its status last changed.
                          description: Started once it has the revision, and Succeeded once it has proved
                            it.
                  beforeStageTaskStatus:
                    type: array
                    items:
                      type: object
                      properties:
                        type:
                          type: string
                          description: TimedWait or Approval.
                        approvalRequestName:
                          type: string
                          description: The name of an Approval's request.
                        conditions:
                          type: array
                          x-kubernetes-list-type: map
                          x-kubernetes-list-map-keys:
                          - type
                          items:
                            type: object
                            required:
                            - type
                            - status
                            properties:
                              type:
                                type: string
                                description: What the condition is about.
                              status:
                                type: string
                                enum:
                                - 'True'
                                - 'False'
                                - Unknown
                                description: Whether it holds.
                              reason:
                                type: string
                                description: The cause as one word, for programs.
                              message:
                                type: string
                                description: The cause as a sentence, for people.
                              observedGeneration:
                                type: integer
                                description: The generation that it describes.
                              lastTransitionTime:
                                type: string
                                format: date-time
                                description: When its status last changed.
                          description: ApprovalRequestCreated and ApprovalRequestApproved, or WaitTimeElapsed.
                    description: The tasks before the stage.
                  afterStageTaskStatus:
                    type: array
                    items:
                      type: object
                      properties:
                        type:
                          type: string
                          description: TimedWait or Approval.
                        approvalRequestName:
                          type: string
                          description: The name of an Approval's request.
                        conditions:
                          type: array
                          x-kubernetes-list-type: map
                          x-kubernetes-list-map-keys:
                          - type
                          items:
                            type: object
                            required:
                            - type
                            - status
                            properties:
                              type:
                                type: string
                                description: What the condition is about.
                              status:
                                type: string
                                enum:
                                - 'True'
                                - 'False'
                                - Unknown
                                description: Whether it holds.
                              reason:
                                type: string
                                description: The cause as one word, for programs.
                              message:
                                type: string
                                description: The cause as a sentence, for people.
                              observedGeneration:
                                type: integer
                                description: The generation that it describes.
                              lastTransitionTime:
                                type: string
                                format: date-time
                                description: When its status last changed.
                          description: ApprovalRequestCreated and ApprovalRequestApproved, or WaitTimeElapsed.
                    description: The tasks after the stage.
                  startTime:
                    type: string
                    format: date-time
                    description: When its updates began.
                  endTime:
                    type: string
                    format: date-time
                    description: When its last task ended.
                  conditions:
                    type: array
                    x-kubernetes-list-type: map
                    x-kubernetes-list-map-keys:
                    - type
                    items:
                      type: object
                      required:
                      - type
                      - status
                      properties:
                        type:
                          type: string
                          description: What the condition is about.
                        status:
                          type: string
                          enum:
                          - 'True'
                          - 'False'
                          - Unknown
                          description: Whether it holds.
                        reason:
                          type: string
                          description: The cause as one word, for programs.
                        message:
                          type: string
                          description: The cause as a sentence, for people.
                        observedGeneration:
                          type: integer
                          description: The generation that it describes.
                        lastTransitionTime:
                          type: string
                          format: date-time
                          description: When its status last changed.
                    description: Progressing once it is reached, and Succeeded once it has ended.
                description: The members that are no longer picked. They are cleared after the last stage.
        description: Releases one revision of a ClusterResourcePlacement whose strategy.type is External.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: stagedupdateruns.fleet.lull.dev
spec:
  group: fleet.lull.dev
  scope: Namespaced
  names:
    kind: StagedUpdateRun
    singular: stagedupdaterun
    plural: stagedupdateruns
    shortNames:
    - sur
    categories:
    - fleet
    - lull
  versions:
  - name: v1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: Placement
      type: string
      jsonPath: .spec.placementName
    - name: Index
      type: string
      jsonPath: .status.resourceSnapshotIndexUsed
    - name: Initialized
      type: string
      jsonPath: .status.conditions[?(@.type=="Initialized")].status
    - name: Progressing
      type: string
      jsonPath: .status.conditions[?(@.type=="Progressing")].status
    - name: Succeeded
      type: string
      jsonPath: .status.conditions[?(@.type=="Succeeded")].status
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    - name: Strategy
      type: string
      priority: 1
      jsonPath: .spec.stagedRolloutStrategyName
    subresources:
      status: {}
    schema:
      openAPIV3Schema:
        type: object
        required:
        - spec
        x-kubernetes-validations:
        - rule: size(self.metadata.name) < 128
          message: the name of a run has at most 127 characters
        properties:
          spec:
            description: What to release, and how. Only state can be changed.
            type: object
            required:
            - placementName
            - stagedRolloutStrategyName
            x-kubernetes-validations:
            - rule: self.placementName == oldSelf.placementName && self.stagedRolloutStrategyName == oldSelf.stagedRolloutStrategyName
                && self.resourceSnapshotIndex == oldSelf.resourceSnapshotIndex
              message: only state can be changed; create another run
            - rule: self.state == oldSelf.state || self.state == 'Run' || (self.state == 'Stop' && oldSelf.state
                == 'Run')
              message: state goes from Initialize to Run, and then between Run and Stop
            properties:
              placementName:
                type: string
                minLength: 1
                maxLength: 253
                description: The placement's name.
              resourceSnapshotIndex:
                description: The revision's number less one, so "0" is the first. By default, what the
                  hub holds now.
                type: string
                default: ''
                maxLength: 15
                pattern: ^[0-9]*$
              stagedRolloutStrategyName:
                type: string
                minLength: 1
                maxLength: 253
                description: The staged update strategy's name.
              state:
                description: |-
                  Initialize (default): fixes the revision and the stages, and changes no member.
                  Run: starts or resumes, and ends any other run of the placement.
                  Stop: gives the revision to no further member.
                type: string
                enum:
                - Initialize
                - Run
                - Stop
                default: Initialize
          status:
            description: How far the run has come.
            type: object
            properties:
              conditions:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - type
                items:
                  type: object
                  required:
                  - type
                  - status
                  properties:
                    type:
                      type: string
                      description: What the condition is about.
                    status:
                      type: string
                      enum:
                      - 'True'
                      - 'False'
                      - Unknown
                      description: Whether it holds.
                    reason:
                      type: string
                      description: The cause as one word, for programs.
                    message:
                      type: string
                      description: The cause as a sentence, for people.
                    observedGeneration:
                      type: integer
                      description: The generation that it describes.
                    lastTransitionTime:
                      type: string
                      format: date-time
                      description: When its status last changed.
                description: Initialized, Progressing once it has started, and Succeeded once it is over.
              resourceSnapshotIndexUsed:
                type: string
                description: The revision's number less one.
              policySnapshotIndexUsed:
                type: string
                description: Never set. It lets a run that KubeFleet exported be applied.
              appliedStrategy:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                description: Never set. It lets a run that KubeFleet exported be applied.
              policyObservedClusterCount:
                type: integer
                description: The number of picked members.
              stagedUpdateStrategySnapshot:
                description: The stages. A release keeps them as they were when it began.
                type: object
                required:
                - stages
                properties:
                  stages:
                    description: In order. Every picked member must be in one.
                    type: array
                    minItems: 1
                    maxItems: 31
                    x-kubernetes-list-type: map
                    x-kubernetes-list-map-keys:
                    - name
                    items:
                      type: object
                      required:
                      - name
                      properties:
                        name:
                          description: The stage's name, in small letters, digits and hyphens.
                          type: string
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                        labelSelector:
                          type: object
                          x-kubernetes-map-type: atomic
                          properties:
                            matchLabels:
                              description: Labels that must all be present, with these values.
                              type: object
                              maxProperties: 100
                              additionalProperties:
                                type: string
                                maxLength: 63
                            matchExpressions:
                              description: Requirements that must all be met.
                              type: array
                              maxItems: 100
                              items:
                                type: object
                                required:
                                - key
                                - operator
                                x-kubernetes-validations:
                                - rule: (self.operator == 'In' || self.operator == 'NotIn') == (has(self.values)
                                    && size(self.values) > 0)
                                  message: In and NotIn need values; Exists and DoesNotExist take none
                                properties:
                                  key:
                                    type: string
                                    maxLength: 317
                                    pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                                    description: The label's key.
                                  operator:
                                    description: How the label must stand to the values.
                                    type: string
                                    enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                  values:
                                    description: The values for In and NotIn.
                                    type: array
                                    maxItems: 1000
                                    items:
                                      type: string
                                      maxLength: 63
                          description: Selects the stage's members. An empty one selects all, and without
                            one it has none.
                        sortingLabelKey:
                          type: string
                          maxLength: 317
                          pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                          description: A member label with whole numbers, which orders the stage. By default
                            names do.
                        maxConcurrency:
                          description: 'How many members of the stage are updated together: a number,
                            or a percentage that is rounded down to at least 1. Defaults to 1.'
                          x-kubernetes-int-or-string: true
                          anyOf:
                          - type: integer
                          - type: string
                          minimum: 1
                          maximum: 999999999
                          pattern: ^(100|[1-9][0-9]?)%$
                          default: 1
                        beforeStageTasks:
                          description: An approval that the stage waits for.
                          type: array
                          maxItems: 1
                          items:
                            type: object
                            required:
                            - type
                            x-kubernetes-validations:
                            - rule: has(self.waitTime) == (self.type == 'TimedWait')
                              message: a TimedWait needs a waitTime, and an Approval takes none
                            properties:
                              type:
                                type: string
                                enum:
                                - TimedWait
                                - Approval
                                description: What the task waits for.
                              waitTime:
                                description: How long a TimedWait lasts, such as 90s or 1h30m.
                                type: string
                                maxLength: 40
                                pattern: ^(0|([0-9]{1,6}(\.[0-9]{1,6})?[hms]){1,3})$
                          x-kubernetes-validations:
                          - rule: self.all(t, t.type == 'Approval')
                            message: only an Approval can come before a stage
                        afterStageTasks:
                          description: What must happen once the stage's members are updated. The tasks
                            run side by side.
                          type: array
                          maxItems: 2
                          x-kubernetes-list-type: map
                          x-kubernetes-list-map-keys:
                          - type
                          items:
                            type: object
                            required:
                            - type
                            x-kubernetes-validations:
                            - rule: has(self.waitTime) == (self.type == 'TimedWait')
                              message: a TimedWait needs a waitTime, and an Approval takes none
                            properties:
                              type:
                                type: string
                                enum:
                                - TimedWait
                                - Approval
                                description: What the task waits for.
                              waitTime:
                                description: How long a TimedWait lasts, such as 90s or 1h30m.
                                type: string
                                maxLength: 40
                                pattern: ^(0|([0-9]{1,6}(\.[0-9]{1,6})?[hms]){1,3})$
              stagesStatus:
                description: The stages, in order.
                type: array
                items:
                  type: object
                  properties:
                    stageName:
                      type: string
                      description: The stage's name.
                    clusters:
                      description: Its first 100 members, in order.
                      type: array
                      items:
                        type: object
                        properties:
                          clusterName:
                            type: string
                            description: The MemberCluster's name.
                          conditions:
                            type: array
                            x-kubernetes-list-type: map
                            x-kubernetes-list-map-keys:
                            - type
                            items:
                              type: object
                              required:
                              - type
                              - status
                              properties:
                                type:
                                  type: string
                                  description: What the condition is about.
                                status:
                                  type: string
                                  enum:
                                  - 'True'
                                  - 'False'
                                  - Unknown
                                  description: Whether it holds.
                                reason:
                                  type: string
                                  description: The cause as one word, for programs.
                                message:
                                  type: string
                                  description: The cause as a sentence, for people.
                                observedGeneration:
                                  type: integer
                                  description: The generation that it describes.
                                lastTransitionTime:
                                  type: string
                                  format: date-time
                                  description: When its status last changed.
                            description: Started once it has the revision, and Succeeded once it has proved
                              it.
                    beforeStageTaskStatus:
                      type: array
                      items:
                        type: object
                        properties:
                          type:
                            type: string
                            description: TimedWait or Approval.
                          approvalRequestName:
                            type: string
                            description: The name of an Approval's request.
                          conditions:
                            type: array
                            x-kubernetes-list-type: map
                            x-kubernetes-list-map-keys:
                            - type
                            items:
                              type: object
                              required:
                              - type
                              - status
                              properties:
                                type:
                                  type: string
                                  description: What the condition is about.
                                status:
                                  type: string
                                  enum:
                                  - 'True'
                                  - 'False'
                                  - Unknown
                                  description: Whether it holds.
                                reason:
                                  type: string
                                  description: The cause as one word, for programs.
                                message:
                                  type: string
                                  description: The cause as a sentence, for people.
                                observedGeneration:
                                  type: integer
                                  description: The generation that it describes.
                                lastTransitionTime:
                                  type: string
                                  format: date-time
                                  description: When its status last changed.
                            description: ApprovalRequestCreated and ApprovalRequestApproved, or WaitTimeElapsed.
                      description: The tasks before the stage.
                    afterStageTaskStatus:
                      type: array
                      items:
                        type: object
                        properties:
                          type:
                            type: string
                            description: TimedWait or Approval.
                          approvalRequestName:
                            type: string
                            description: The name of an Approval's request.
                          conditions:
                            type: array
                            x-kubernetes-list-type: map
                            x-kubernetes-list-map-keys:
                            - type
                            items:
                              type: object
                              required:
                              - type
                              - status
                              properties:
                                type:
                                  type: string
                                  description: What the condition is about.
                                status:
                                  type: string
                                  enum:
                                  - 'True'
                                  - 'False'
                                  - Unknown
                                  description: Whether it holds.
                                reason:
                                  type: string
                                  description: The cause as one word, for programs.
                                message:
                                  type: string
                                  description: The cause as a sentence, for people.
                                observedGeneration:
                                  type: integer
                                  description: The generation that it describes.
                                lastTransitionTime:
                                  type: string
                                  format: date-time
                                  description: When its status last changed.
                            description: ApprovalRequestCreated and ApprovalRequestApproved, or WaitTimeElapsed.
                      description: The tasks after the stage.
                    startTime:
                      type: string
                      format: date-time
                      description: When its updates began.
                    endTime:
                      type: string
                      format: date-time
                      description: When its last task ended.
                    conditions:
                      type: array
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys:
                      - type
                      items:
                        type: object
                        required:
                        - type
                        - status
                        properties:
                          type:
                            type: string
                            description: What the condition is about.
                          status:
                            type: string
                            enum:
                            - 'True'
                            - 'False'
                            - Unknown
                            description: Whether it holds.
                          reason:
                            type: string
                            description: The cause as one word, for programs.
                          message:
                            type: string
                            description: The cause as a sentence, for people.
                          observedGeneration:
                            type: integer
                            description: The generation that it describes.
                          lastTransitionTime:
                            type: string
                            format: date-time
                            description: When its status last changed.
                      description: Progressing once it is reached, and Succeeded once it has ended.
              deletionStageStatus:
                type: object
                properties:
                  stageName:
                    type: string
                    description: The stage's name.
                  clusters:
                    description: Its first 100 members, in order.
                    type: array
                    items:
                      type: object
                      properties:
                        clusterName:
                          type: string
                          description: The MemberCluster's name.
                        conditions:
                          type: array
                          x-kubernetes-list-type: map
                          x-kubernetes-list-map-keys:
                          - type
                          items:
                            type: object
                            required:
                            - type
                            - status
                            properties:
                              type:
                                type: string
                                description: What the condition is about.
                              status:
                                type: string
                                enum:
                                - 'True'
                                - 'False'
                                - Unknown
                                description: Whether it holds.
                              reason:
                                type: string
                                description: The cause as one word, for programs.
                              message:
                                type: string
                                description: The cause as a sentence, for people.
                              observedGeneration:
                                type: integer
                                description: The generation that it describes.
                              lastTransitionTime:
                                type: string
                                format: date-time
                                description: When its status last changed.
                          description: Started once it has the revision, and Succeeded once it has proved
                            it.
                  beforeStageTaskStatus:
                    type: array
                    items:
                      type: object
                      properties:
                        type:
                          type: string
                          description: TimedWait or Approval.
                        approvalRequestName:
                          type: string
                          description: The name of an Approval's request.
                        conditions:
                          type: array
                          x-kubernetes-list-type: map
                          x-kubernetes-list-map-keys:
                          - type
                          items:
                            type: object
                            required:
                            - type
                            - status
                            properties:
                              type:
                                type: string
                                description: What the condition is about.
                              status:
                                type: string
                                enum:
                                - 'True'
                                - 'False'
                                - Unknown
                                description: Whether it holds.
                              reason:
                                type: string
                                description: The cause as one word, for programs.
                              message:
                                type: string
                                description: The cause as a sentence, for people.
                              observedGeneration:
                                type: integer
                                description: The generation that it describes.
                              lastTransitionTime:
                                type: string
                                format: date-time
                                description: When its status last changed.
                          description: ApprovalRequestCreated and ApprovalRequestApproved, or WaitTimeElapsed.
                    description: The tasks before the stage.
                  afterStageTaskStatus:
                    type: array
                    items:
                      type: object
                      properties:
                        type:
                          type: string
                          description: TimedWait or Approval.
                        approvalRequestName:
                          type: string
                          description: The name of an Approval's request.
                        conditions:
                          type: array
                          x-kubernetes-list-type: map
                          x-kubernetes-list-map-keys:
                          - type
                          items:
                            type: object
                            required:
                            - type
                            - status
                            properties:
                              type:
                                type: string
                                description: What the condition is about.
                              status:
                                type: string
                                enum:
                                - 'True'
                                - 'False'
                                - Unknown
                                description: Whether it holds.
                              reason:
                                type: string
                                description: The cause as one word, for programs.
                              message:
                                type: string
                                description: The cause as a sentence, for people.
                              observedGeneration:
                                type: integer
                                description: The generation that it describes.
                              lastTransitionTime:
                                type: string
                                format: date-time
                                description: When its status last changed.
                          description: ApprovalRequestCreated and ApprovalRequestApproved, or WaitTimeElapsed.
                    description: The tasks after the stage.
                  startTime:
                    type: string
                    format: date-time
                    description: When its updates began.
                  endTime:
                    type: string
                    format: date-time
                    description: When its last task ended.
                  conditions:
                    type: array
                    x-kubernetes-list-type: map
                    x-kubernetes-list-map-keys:
                    - type
                    items:
                      type: object
                      required:
                      - type
                      - status
                      properties:
                        type:
                          type: string
                          description: What the condition is about.
                        status:
                          type: string
                          enum:
                          - 'True'
                          - 'False'
                          - Unknown
                          description: Whether it holds.
                        reason:
                          type: string
                          description: The cause as one word, for programs.
                        message:
                          type: string
                          description: The cause as a sentence, for people.
                        observedGeneration:
                          type: integer
                          description: The generation that it describes.
                        lastTransitionTime:
                          type: string
                          format: date-time
                          description: When its status last changed.
                    description: Progressing once it is reached, and Succeeded once it has ended.
                description: The members that are no longer picked. They are cleared after the last stage.
        description: Releases one revision of a ResourcePlacement in this namespace whose strategy.type
          is External.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterapprovalrequests.fleet.lull.dev
spec:
  group: fleet.lull.dev
  scope: Cluster
  names:
    kind: ClusterApprovalRequest
    singular: clusterapprovalrequest
    plural: clusterapprovalrequests
    shortNames:
    - careq
    categories:
    - fleet
    - lull
  versions:
  - name: v1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: Update-Run
      type: string
      jsonPath: .spec.parentStageRollout
    - name: Stage
      type: string
      jsonPath: .spec.targetStage
    - name: Approved
      type: string
      jsonPath: .status.conditions[?(@.type=="Approved")].status
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    subresources:
      status: {}
    schema:
      openAPIV3Schema:
        type: object
        required:
        - spec
        properties:
          spec:
            description: What the request is about. The agent writes it.
            type: object
            required:
            - parentStageRollout
            - targetStage
            x-kubernetes-validations:
            - rule: self == oldSelf
              message: the spec of an approval request is immutable
            properties:
              parentStageRollout:
                type: string
                minLength: 1
                maxLength: 253
                description: The run's name, or the placement's and the revision's number.
              targetStage:
                type: string
                minLength: 1
                maxLength: 253
                description: The stage's name.
          status:
            description: The answer.
            type: object
            properties:
              conditions:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - type
                items:
                  type: object
                  required:
                  - type
                  - status
                  properties:
                    type:
                      type: string
                      description: What the condition is about.
                    status:
                      type: string
                      enum:
                      - 'True'
                      - 'False'
                      - Unknown
                      description: Whether it holds.
                    reason:
                      type: string
                      description: The cause as one word, for programs.
                    message:
                      type: string
                      description: The cause as a sentence, for people.
                    observedGeneration:
                      type: integer
                      description: The generation that it describes.
                    lastTransitionTime:
                      type: string
                      format: date-time
                      description: When its status last changed.
                description: A user sets Approved to True. The agent adds ApprovalAccepted, and then it
                  cannot be taken back.
        description: Asks whether a ClusterResourcePlacement's release may go on. Answer with "lull rollout
          approve".
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: approvalrequests.fleet.lull.dev
spec:
  group: fleet.lull.dev
  scope: Namespaced
  names:
    kind: ApprovalRequest
    singular: approvalrequest
    plural: approvalrequests
    shortNames:
    - areq
    categories:
    - fleet
    - lull
  versions:
  - name: v1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: Update-Run
      type: string
      jsonPath: .spec.parentStageRollout
    - name: Stage
      type: string
      jsonPath: .spec.targetStage
    - name: Approved
      type: string
      jsonPath: .status.conditions[?(@.type=="Approved")].status
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    subresources:
      status: {}
    schema:
      openAPIV3Schema:
        type: object
        required:
        - spec
        properties:
          spec:
            description: What the request is about. The agent writes it.
            type: object
            required:
            - parentStageRollout
            - targetStage
            x-kubernetes-validations:
            - rule: self == oldSelf
              message: the spec of an approval request is immutable
            properties:
              parentStageRollout:
                type: string
                minLength: 1
                maxLength: 253
                description: The run's name, or the placement's and the revision's number.
              targetStage:
                type: string
                minLength: 1
                maxLength: 253
                description: The stage's name.
          status:
            description: The answer.
            type: object
            properties:
              conditions:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - type
                items:
                  type: object
                  required:
                  - type
                  - status
                  properties:
                    type:
                      type: string
                      description: What the condition is about.
                    status:
                      type: string
                      enum:
                      - 'True'
                      - 'False'
                      - Unknown
                      description: Whether it holds.
                    reason:
                      type: string
                      description: The cause as one word, for programs.
                    message:
                      type: string
                      description: The cause as a sentence, for people.
                    observedGeneration:
                      type: integer
                      description: The generation that it describes.
                    lastTransitionTime:
                      type: string
                      format: date-time
                      description: When its status last changed.
                description: A user sets Approved to True. The agent adds ApprovalAccepted, and then it
                  cannot be taken back.
        description: Asks whether a ResourcePlacement's release may go on. Answer with "lull rollout approve".
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterresourceplacementevictions.fleet.lull.dev
spec:
  group: fleet.lull.dev
  scope: Cluster
  names:
    kind: ClusterResourcePlacementEviction
    singular: clusterresourceplacementeviction
    plural: clusterresourceplacementevictions
    shortNames:
    - crpe
    categories:
    - fleet
    - lull
  versions:
  - name: v1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: Placement
      type: string
      jsonPath: .spec.placementName
    - name: Member
      type: string
      jsonPath: .spec.clusterName
    - name: Valid
      type: string
      jsonPath: .status.conditions[?(@.type=="Valid")].status
    - name: Executed
      type: string
      jsonPath: .status.conditions[?(@.type=="Executed")].status
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    - name: Message
      type: string
      priority: 1
      jsonPath: .status.conditions[?(@.type=="Executed")].message
    subresources:
      status: {}
    schema:
      openAPIV3Schema:
        description: Moves a ClusterResourcePlacement off one member, once. Cordon the member first, or
          it may be picked again.
        type: object
        required:
        - spec
        properties:
          spec:
            description: Which placement, and which member.
            type: object
            required:
            - placementName
            - clusterName
            x-kubernetes-validations:
            - rule: self == oldSelf
              message: the spec of an eviction is immutable
            properties:
              placementName:
                type: string
                minLength: 1
                maxLength: 253
                description: The placement's name.
              clusterName:
                type: string
                minLength: 1
                maxLength: 253
                description: The MemberCluster's name.
          status:
            description: What came of it.
            type: object
            properties:
              conditions:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - type
                items:
                  type: object
                  required:
                  - type
                  - status
                  properties:
                    type:
                      type: string
                      description: What the condition is about.
                    status:
                      type: string
                      enum:
                      - 'True'
                      - 'False'
                      - Unknown
                      description: Whether it holds.
                    reason:
                      type: string
                      description: The cause as one word, for programs.
                    message:
                      type: string
                      description: The cause as a sentence, for people.
                    observedGeneration:
                      type: integer
                      description: The generation that it describes.
                    lastTransitionTime:
                      type: string
                      format: date-time
                      description: When its status last changed.
                description: Valid, and Executed, which is Unknown until the member is cleared.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterresourceplacementdisruptionbudgets.fleet.lull.dev
spec:
  group: fleet.lull.dev
  scope: Cluster
  names:
    kind: ClusterResourcePlacementDisruptionBudget
    singular: clusterresourceplacementdisruptionbudget
    plural: clusterresourceplacementdisruptionbudgets
    shortNames:
    - crpdb
    categories:
    - fleet
    - lull
  versions:
  - name: v1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: Max-Unavailable
      type: string
      jsonPath: .spec.maxUnavailable
    - name: Min-Available
      type: string
      jsonPath: .spec.minAvailable
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        description: Limits the evictions and drains of the ClusterResourcePlacement that has the same
          name.
        type: object
        required:
        - spec
        properties:
          spec:
            description: One of two limits. A percentage is of numberOfClusters, and is rounded up.
            type: object
            x-kubernetes-validations:
            - rule: '!has(self.maxUnavailable) || !has(self.minAvailable)'
              message: give maxUnavailable or minAvailable, not both
            properties:
              maxUnavailable:
                x-kubernetes-int-or-string: true
                anyOf:
                - type: integer
                - type: string
                minimum: 0
                maximum: 999999999
                pattern: ^((100|[0-9]{1,2})%|[0-9]{1,9})$
                description: How many members may be unavailable or leaving. Only for PickN.
              minAvailable:
                x-kubernetes-int-or-string: true
                anyOf:
                - type: integer
                - type: string
                minimum: 0
                maximum: 999999999
                pattern: ^((100|[0-9]{1,2})%|[0-9]{1,9})$
                description: How many members must stay available. For PickAll it must be a number.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterresourceplacementstatuses.fleet.lull.dev
spec:
  group: fleet.lull.dev
  scope: Namespaced
  names:
    kind: ClusterResourcePlacementStatus
    singular: clusterresourceplacementstatus
    plural: clusterresourceplacementstatuses
    shortNames:
    - crps
    categories:
    - fleet
    - lull
  versions:
  - name: v1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: Ready
      type: string
      jsonPath: .sourceStatus.conditions[?(@.type=="Ready")].status
    - name: Reason
      type: string
      jsonPath: .sourceStatus.conditions[?(@.type=="Ready")].reason
    - name: Revision
      type: integer
      jsonPath: .sourceStatus.revision
    - name: Phase
      type: string
      jsonPath: .sourceStatus.rollout.phase
    - name: Updated
      type: date
      jsonPath: .lastUpdatedTime
    schema:
      openAPIV3Schema:
        description: A copy of the status of the ClusterResourcePlacement of the same name, for those
          who may read only this namespace. The agent writes it if that placement's statusReportingScope
          asks.
        type: object
        properties:
          sourceStatus:
            description: How far the placement has come. Lists are capped; totals has their full lengths.
            type: object
            properties:
              observedGeneration:
                type: integer
                description: The generation that this describes.
              conditions:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - type
                items:
                  type: object
                  required:
                  - type
                  - status
                  properties:
                    type:
                      type: string
                      description: What the condition is about.
                    status:
                      type: string
                      enum:
                      - 'True'
                      - 'False'
                      - Unknown
                      description: Whether it holds.
                    reason:
                      type: string
                      description: The cause as one word, for programs.
                    message:
                      type: string
                      description: The cause as a sentence, for people.
                    observedGeneration:
                      type: integer
                      description: The generation that it describes.
                    lastTransitionTime:
                      type: string
                      format: date-time
                      description: When its status last changed.
                description: 'Scheduled: enough members were picked. Applied: every one of them has what
                  the hub holds now. Available: its objects work there. Ready: all three hold. StatusMirrored,
                  which Ready ignores: the status of its objects is copied to the originals.'
              revision:
                type: integer
                description: The number of the newest revision of the content.
              rollout:
                description: Where the release stands.
                type: object
                properties:
                  phase:
                    type: string
                    description: Progressing, Waiting, AwaitingApproval, AwaitingRun, Paused, Held, Failed
                      or Complete.
                  revision:
                    type: integer
                    description: The revision that members are being given.
                  previousRevision:
                    type: integer
                    description: The revision that an undo would bring back. 0 if there is none.
                  editPending:
                    type: boolean
                    description: Whether an edit on the hub waits for more before it becomes a revision.
                  command:
                    type: string
                    description: The command that moves things on.
                  undone:
                    description: Present while members get an earlier revision in place of the hub's content.
                    type: object
                    properties:
                      revision:
                        type: integer
                        description: The revision that has the hub's content.
                      automatic:
                        type: boolean
                        description: Whether the progress deadline caused it.
                  run:
                    type: string
                    description: The name of the update run.
                  stages:
                    description: The stages of the release, in order.
                    type: array
                    items:
                      type: object
                      properties:
                        name:
                          type: string
                          description: The stage's name.
                        phase:
                          type: string
                          description: Pending, AwaitingApproval, Updating, Waiting or Complete.
                        clusters:
                          description: Its first 20 members, in order.
                          type: array
                          items:
                            type: string
                            description: The MemberCluster's name.
                        total:
                          type: integer
                          description: How many members it has.
                        updated:
                          type: integer
                          description: How many of them have proved the revision.
                        waitUntil:
                          type: string
                          format: date-time
                          description: When its timed wait ends.
                        approvalRequest:
                          type: string
                          description: The name of the request that waits to be approved.
              history:
                description: The latest 20 stored revisions, oldest first.
                type: array
                items:
                  type: object
                  properties:
                    revision:
                      type: integer
                      description: Its number.
                    created:
                      type: string
                      format: date-time
                      description: When it was made.
                    copyOf:
                      type: integer
                      description: The revision that an undo copied to make it.
                    released:
                      type: boolean
                      description: Whether it was proved and went to every member.
              totals:
                description: Counts over everything, whether it is listed or not.
                type: object
                properties:
                  selectedResources:
                    type: integer
                    description: Objects in the newest revision.
                  picked:
                    type: integer
                    description: Members that the scheduler picked.
                  refused:
                    type: integer
                    description: Members that the scheduler refused.
                  holding:
                    type: integer
                    description: Members that hold a revision.
                  updated:
                    type: integer
                    description: Picked members that are assigned the newest revision.
                  ready:
                    type: integer
                    description: Picked members on which their revision is applied and available.
              selectedResources:
                description: The objects in the newest revision.
                type: array
                items:
                  description: Names an object.
                  type: object
                  properties:
                    group:
                      type: string
                      description: The API group. Absent for the core group.
                    version:
                      type: string
                      description: The API version.
                    kind:
                      type: string
                      description: The kind.
                    namespace:
                      type: string
                      description: The namespace. Absent for a cluster-scoped object.
                    name:
                      type: string
                      description: The name.
              skippedResources:
                description: The first 100 objects that a user made and selected, and that are not placed.
                type: array
                items:
                  type: object
                  properties:
                    object:
                      description: Names an object.
                      type: object
                      properties:
                        group:
                          type: string
                          description: The API group. Absent for the core group.
                        version:
                          type: string
                          description: The API version.
                        kind:
                          type: string
                          description: The kind.
                        namespace:
                          type: string
                          description: The namespace. Absent for a cluster-scoped object.
                        name:
                          type: string
                          description: The name.
                    message:
                      type: string
                      description: The cause as a sentence, for people.
              selectorProblems:
                description: The resource selectors that select nothing.
                type: array
                items:
                  type: object
                  properties:
                    index:
                      type: integer
                      description: The selector's position in spec.resourceSelectors, from 0.
                    reason:
                      type: string
                      description: NotFound, NoMatch, Skipped, UnknownKind, WrongScope or InvalidEnvelope.
                    message:
                      type: string
                      description: The cause as a sentence, for people.
              decisions:
                description: Why the scheduler picked or refused each member.
                type: array
                items:
                  type: object
                  properties:
                    clusterName:
                      type: string
                      description: The MemberCluster's name.
                    picked:
                      type: boolean
                      description: Whether it was picked.
                    reason:
                      type: string
                      description: The cause as one word, for programs.
                    message:
                      type: string
                      description: The cause as a sentence, for people.
              placementStatuses:
                description: The state on each member that holds a revision.
                type: array
                items:
                  type: object
                  properties:
                    clusterName:
                      type: string
                      description: The MemberCluster's name.
                    revision:
                      type: integer
                      description: The number of the revision that it holds.
                    assignedAt:
                      type: string
                      format: date-time
                      description: When what it is to hold last changed.
                    conditions:
                      type: array
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys:
                      - type
                      items:
                        type: object
                        required:
                        - type
                        - status
                        properties:
                          type:
                            type: string
                            description: What the condition is about.
                          status:
                            type: string
                            enum:
                            - 'True'
                            - 'False'
                            - Unknown
                            description: Whether it holds.
                          reason:
                            type: string
                            description: The cause as one word, for programs.
                          message:
                            type: string
                            description: The cause as a sentence, for people.
                          observedGeneration:
                            type: integer
                            description: The generation that it describes.
                          lastTransitionTime:
                            type: string
                            format: date-time
                            description: When its status last changed.
                      description: Whether that revision is applied and available there.
                    failedPlacements:
                      description: Objects that could not be applied, or are not available.
                      type: array
                      items:
                        type: object
                        properties:
                          object:
                            description: Names an object.
                            type: object
                            properties:
                              group:
                                type: string
                                description: The API group. Absent for the core group.
                              version:
                                type: string
                                description: The API version.
                              kind:
                                type: string
                                description: The kind.
                              namespace:
                                type: string
                                description: The namespace. Absent for a cluster-scoped object.
                              name:
                                type: string
                                description: The name.
                          reason:
                            type: string
                            description: The cause as one word, for programs.
                          message:
                            type: string
                            description: The cause as a sentence, for people.
                    failedTotal:
                      type: integer
                      description: The full length of the list of the same name. Absent if 0.
                    driftedPlacements:
                      type: array
                      items:
                        type: object
                        properties:
                          object:
                            description: Names an object.
                            type: object
                            properties:
                              group:
                                type: string
                                description: The API group. Absent for the core group.
                              version:
                                type: string
                                description: The API version.
                              kind:
                                type: string
                                description: The kind.
                              namespace:
                                type: string
                                description: The namespace. Absent for a cluster-scoped object.
                              name:
                                type: string
                                description: The name.
                          total:
                            type: integer
                            description: How many differences it has, listed or not.
                          differences:
                            description: The first differences. For a Secret they have no values.
                            type: array
                            items:
                              type: object
                              properties:
                                path:
                                  type: string
                                  description: A JSON pointer to the field.
                                valueInHub:
                                  type: string
                                  description: The wanted value; of a long one, the part that differs.
                                    Absent if the hub lacks the field.
                                valueInMember:
                                  type: string
                                  description: The member's value; of a long one, the part that differs.
                                    Absent if it lacks the field.
                      description: Placed objects that were changed on the member.
                    driftedTotal:
                      type: integer
                      description: The full length of the list of the same name. Absent if 0.
                    diffedPlacements:
                      type: array
                      items:
                        type: object
                        properties:
                          object:
                            description: Names an object.
                            type: object
                            properties:
                              group:
                                type: string
                                description: The API group. Absent for the core group.
                              version:
                                type: string
                                description: The API version.
                              kind:
                                type: string
                                description: The kind.
                              namespace:
                                type: string
                                description: The namespace. Absent for a cluster-scoped object.
                              name:
                                type: string
                                description: The name.
                          total:
                            type: integer
                            description: How many differences it has, listed or not.
                          differences:
                            description: The first differences. For a Secret they have no values.
                            type: array
                            items:
                              type: object
                              properties:
                                path:
                                  type: string
                                  description: A JSON pointer to the field.
                                valueInHub:
                                  type: string
                                  description: The wanted value; of a long one, the part that differs.
                                    Absent if the hub lacks the field.
                                valueInMember:
                                  type: string
                                  description: The member's value; of a long one, the part that differs.
                                    Absent if it lacks the field.
                      description: Objects on the member that are not Lull's and differ from the hub's.
                    diffedTotal:
                      type: integer
                      description: The full length of the list of the same name. Absent if 0.
                    skippedPlacements:
                      description: Helm hooks that are not due, and objects that the last change released
                        in place of deleting them.
                      type: array
                      items:
                        type: object
                        properties:
                          object:
                            description: Names an object.
                            type: object
                            properties:
                              group:
                                type: string
                                description: The API group. Absent for the core group.
                              version:
                                type: string
                                description: The API version.
                              kind:
                                type: string
                                description: The kind.
                              namespace:
                                type: string
                                description: The namespace. Absent for a cluster-scoped object.
                              name:
                                type: string
                                description: The name.
                          reason:
                            type: string
                            description: The cause as one word, for programs.
                          message:
                            type: string
                            description: The cause as a sentence, for people.
                    skippedTotal:
                      type: integer
                      description: The full length of the list of the same name. Absent if 0.
                    workloads:
                      description: Its first 20 Deployments, StatefulSets, DaemonSets and ReplicaSets,
                        the unavailable ones first.
                      type: array
                      items:
                        type: object
                        properties:
                          object:
                            description: Names an object.
                            type: object
                            properties:
                              group:
                                type: string
                                description: The API group. Absent for the core group.
                              version:
                                type: string
                                description: The API version.
                              kind:
                                type: string
                                description: The kind.
                              namespace:
                                type: string
                                description: The namespace. Absent for a cluster-scoped object.
                              name:
                                type: string
                                description: The name.
                          wanted:
                            type: integer
                            description: How many replicas it should have on this member.
                          ready:
                            type: integer
                            description: How many of them are ready, of any revision.
                          updated:
                            type: integer
                            description: How many have its current Pod template, ready or not.
                          message:
                            type: string
                            description: Why it is not available.
                    workloadTotal:
                      type: integer
                      description: The full length of the list of the same name. Absent if 0.
                    backReportedStatuses:
                      description: The status of its objects, if reportBackStrategy mirrors to WorkAPI.
                      type: array
                      items:
                        type: object
                        properties:
                          object:
                            description: Names an object.
                            type: object
                            properties:
                              group:
                                type: string
                                description: The API group. Absent for the core group.
                              version:
                                type: string
                                description: The API version.
                              kind:
                                type: string
                                description: The kind.
                              namespace:
                                type: string
                                description: The namespace. Absent for a cluster-scoped object.
                              name:
                                type: string
                                description: The name.
                          observedStatus:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            description: As the member has it.
                    backReportedTotal:
                      type: integer
                      description: The full length of the list of the same name. Absent if 0.
          lastUpdatedTime:
            type: string
            format: date-time
            description: When the copy last changed.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: identities.identity.lull.dev
spec:
  group: identity.lull.dev
  scope: Namespaced
  names:
    kind: Identity
    singular: identity
    plural: identities
    shortNames:
    - id
    categories:
    - identity
    - lull
  versions:
  - name: v1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: Ready
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].status
    - name: Reason
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].reason
    - name: ServiceAccount
      type: string
      jsonPath: .spec.serviceAccountName
    - name: Audiences
      type: string
      jsonPath: .spec.audiences
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    - name: Message
      type: string
      priority: 1
      jsonPath: .status.conditions[?(@.type=="Ready")].message
    subresources:
      status: {}
    schema:
      openAPIV3Schema:
        description: A ServiceAccount whose tokens bound Pods may fetch. It is usable only for the audiences
          that the ServiceAccount lists in its annotation identity.lull.dev/audiences.
        type: object
        required:
        - spec
        properties:
          status:
            description: What the controller has found.
            type: object
            properties:
              conditions:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - type
                items:
                  type: object
                  required:
                  - type
                  - status
                  properties:
                    type:
                      type: string
                      description: What the condition is about.
                    status:
                      type: string
                      enum:
                      - 'True'
                      - 'False'
                      - Unknown
                      description: Whether it holds.
                    reason:
                      type: string
                      description: The cause as one word, for programs.
                    message:
                      type: string
                      description: The cause as a sentence, for people.
                    observedGeneration:
                      type: integer
                      description: The generation that it describes.
                    lastTransitionTime:
                      type: string
                      format: date-time
                      description: When its status last changed.
                description: Ready, or the reason why not.
          spec:
            description: Whose tokens, for whom, and for how long.
            type: object
            required:
            - serviceAccountName
            - audiences
            properties:
              serviceAccountName:
                type: string
                minLength: 1
                maxLength: 253
                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                description: A ServiceAccount in this namespace.
              audiences:
                description: The relying parties that a Pod may ask a token for. None holds a comma or
                  white space.
                type: array
                minItems: 1
                maxItems: 100
                x-kubernetes-list-type: set
                items:
                  type: string
                  maxLength: 512
                  pattern: ^[^,\s]+$
              tokenSeconds:
                description: How long a token lives. The API server may shorten it. Defaults to 3600.
                type: integer
                format: int64
                minimum: 600
                maximum: 4294967296
                default: 3600
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: identitybindings.identity.lull.dev
spec:
  group: identity.lull.dev
  scope: Namespaced
  names:
    kind: IdentityBinding
    singular: identitybinding
    plural: identitybindings
    shortNames:
    - idb
    categories:
    - identity
    - lull
  versions:
  - name: v1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: Identity
      type: string
      jsonPath: .spec.identity
    - name: Ready
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].status
    - name: Reason
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].reason
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    - name: Message
      type: string
      priority: 1
      jsonPath: .status.conditions[?(@.type=="Ready")].message
    subresources:
      status: {}
    schema:
      openAPIV3Schema:
        description: Gives an Identity to the Pods of this namespace that a selector matches.
        type: object
        required:
        - spec
        properties:
          status:
            description: What the controller has found.
            type: object
            properties:
              conditions:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - type
                items:
                  type: object
                  required:
                  - type
                  - status
                  properties:
                    type:
                      type: string
                      description: What the condition is about.
                    status:
                      type: string
                      enum:
                      - 'True'
                      - 'False'
                      - Unknown
                      description: Whether it holds.
                    reason:
                      type: string
                      description: The cause as one word, for programs.
                    message:
                      type: string
                      description: The cause as a sentence, for people.
                    observedGeneration:
                      type: integer
                      description: The generation that it describes.
                    lastTransitionTime:
                      type: string
                      format: date-time
                      description: When its status last changed.
                description: Ready, or the reason why not.
          spec:
            description: Which Identity goes to which Pods.
            type: object
            required:
            - identity
            - podSelector
            properties:
              identity:
                type: string
                minLength: 1
                maxLength: 253
                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                description: An Identity in this namespace.
              podSelector:
                type: object
                x-kubernetes-map-type: atomic
                properties:
                  matchLabels:
                    description: Labels that must all be present, with these values.
                    type: object
                    maxProperties: 100
                    additionalProperties:
                      type: string
                      maxLength: 63
                  matchExpressions:
                    description: Requirements that must all be met.
                    type: array
                    maxItems: 100
                    items:
                      type: object
                      required:
                      - key
                      - operator
                      x-kubernetes-validations:
                      - rule: (self.operator == 'In' || self.operator == 'NotIn') == (has(self.values)
                          && size(self.values) > 0)
                        message: In and NotIn need values; Exists and DoesNotExist take none
                      properties:
                        key:
                          type: string
                          maxLength: 317
                          pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                          description: The label's key.
                        operator:
                          description: How the label must stand to the values.
                          type: string
                          enum:
                          - In
                          - NotIn
                          - Exists
                          - DoesNotExist
                        values:
                          description: The values for In and NotIn.
                          type: array
                          maxItems: 1000
                          items:
                            type: string
                            maxLength: 63
                description: The Pods that get the Identity. It cannot be empty.
                x-kubernetes-validations:
                - rule: (has(self.matchLabels) && size(self.matchLabels) > 0) || (has(self.matchExpressions)
                    && size(self.matchExpressions) > 0)
                  message: needs matchLabels or matchExpressions, since an empty selector would bind every
                    Pod
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: identityexceptions.identity.lull.dev
spec:
  group: identity.lull.dev
  scope: Namespaced
  names:
    kind: IdentityException
    singular: identityexception
    plural: identityexceptions
    shortNames:
    - idx
    categories:
    - identity
    - lull
  versions:
  - name: v1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: Selector
      type: string
      jsonPath: .spec.podSelector
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        description: Keeps every Identity from the Pods of this namespace that a selector matches.
        type: object
        required:
        - spec
        properties:
          spec:
            description: Which Pods get no identity.
            type: object
            required:
            - podSelector
            properties:
              podSelector:
                type: object
                x-kubernetes-map-type: atomic
                properties:
                  matchLabels:
                    description: Labels that must all be present, with these values.
                    type: object
                    maxProperties: 100
                    additionalProperties:
                      type: string
                      maxLength: 63
                  matchExpressions:
                    description: Requirements that must all be met.
                    type: array
                    maxItems: 100
                    items:
                      type: object
                      required:
                      - key
                      - operator
                      x-kubernetes-validations:
                      - rule: (self.operator == 'In' || self.operator == 'NotIn') == (has(self.values)
                          && size(self.values) > 0)
                        message: In and NotIn need values; Exists and DoesNotExist take none
                      properties:
                        key:
                          type: string
                          maxLength: 317
                          pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                          description: The label's key.
                        operator:
                          description: How the label must stand to the values.
                          type: string
                          enum:
                          - In
                          - NotIn
                          - Exists
                          - DoesNotExist
                        values:
                          description: The values for In and NotIn.
                          type: array
                          maxItems: 1000
                          items:
                            type: string
                            maxLength: 63
                description: The Pods that get no identity, whatever binds them. An empty selector means
                  all.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: assignedidentities.identity.lull.dev
spec:
  group: identity.lull.dev
  scope: Namespaced
  names:
    kind: AssignedIdentity
    singular: assignedidentity
    plural: assignedidentities
    shortNames:
    - aid
    categories:
    - identity
    - lull
  versions:
  - name: v1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: Pod
      type: string
      jsonPath: .spec.pod.name
    - name: Identity
      type: string
      jsonPath: .spec.identity
    - name: Node
      type: string
      jsonPath: .spec.nodeName
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        description: 'The controller''s record that a Pod has an Identity. It is for people and tools
          to read: writing one grants nothing.'
        type: object
        required:
        - spec
        properties:
          spec:
            description: Which Pod has which Identity.
            type: object
            required:
            - pod
            - identity
            properties:
              pod:
                description: A Pod in this namespace.
                type: object
                required:
                - name
                - uid
                properties:
                  name:
                    type: string
                    minLength: 1
                    maxLength: 253
                    description: The Pod's name.
                  uid:
                    type: string
                    minLength: 1
                    maxLength: 253
                    description: Tells the Pod from others that had its name.
              identity:
                type: string
                minLength: 1
                maxLength: 253
                description: An Identity in this namespace.
              nodeName:
                type: string
                minLength: 1
                maxLength: 253
                description: The Pod's node. Absent until it is scheduled.
