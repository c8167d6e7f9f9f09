identity:
  description: >-
    A ServiceAccount whose tokens bound Pods may fetch. It is usable only for the audiences that
    the ServiceAccount lists in its annotation identity.lull.dev/audiences.
  type: object
  required: [spec]
  properties:
    status: {$ref: status}
    spec:
      description: Whose tokens, for whom, and for how long.
      type: object
      required: [serviceAccountName, audiences]
      properties:
        serviceAccountName: {$ref: objectName, description: A ServiceAccount in this namespace.}
        audiences:
          description: The relying parties that a Pod may ask a token for. None holds a comma or white space.
          type: array
          minItems: 1
          maxItems: 100
          x-kubernetes-list-type: set
          items: {type: string, maxLength: 512, pattern: '^[^,\s]+$'}
        tokenSeconds:
          description: How long a token lives. The API server may shorten it. Defaults to 3600.
          type: integer
          format: int64
          minimum: 600
          maximum: 4294967296
          default: 3600

identityBinding:
  description: Gives an Identity to the Pods of this namespace that a selector matches.
  type: object
  required: [spec]
  properties:
    status: {$ref: status}
    spec:
      description: Which Identity goes to which Pods.
      type: object
      required: [identity, podSelector]
      properties:
        identity: {$ref: objectName, description: An Identity in this namespace.}
        podSelector:
          $ref: labelSelector
          description: The Pods that get the Identity. It cannot be empty.
          x-kubernetes-validations:
          - rule: >-
              (has(self.matchLabels) && size(self.matchLabels) > 0) ||
              (has(self.matchExpressions) && size(self.matchExpressions) > 0)
            message: needs matchLabels or matchExpressions, since an empty selector would bind every Pod

identityException:
  description: Keeps every Identity from the Pods of this namespace that a selector matches.
  type: object
  required: [spec]
  properties:
    spec:
      description: Which Pods get no identity.
      type: object
      required: [podSelector]
      properties:
        podSelector:
          $ref: labelSelector
          description: The Pods that get no identity, whatever binds them. An empty selector means all.

assignedIdentity:
  description: >-
    The controller's record that a Pod has an Identity. It is for people and tools to read: writing
    one grants nothing.
  type: object
  required: [spec]
  properties:
    spec:
      description: Which Pod has which Identity.
      type: object
      required: [pod, identity]
      properties:
        pod:
          description: A Pod in this namespace.
          type: object
          required: [name, uid]
          properties:
            name: {$ref: name, description: The Pod's name.}
            uid: {$ref: name, description: Tells the Pod from others that had its name.}
        identity: {$ref: name, description: An Identity in this namespace.}
        nodeName: {$ref: name, description: The Pod's node. Absent until it is scheduled.}

objectName:
  $ref: name
  pattern: '^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$'

status:
  description: What the controller has found.
  type: object
  properties:
    conditions: {$ref: conditions, description: "Ready, or the reason why not."}
