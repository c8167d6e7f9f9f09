# Schemas that every API group may refer to.

name: {type: string, minLength: 1, maxLength: 253}

labelKey:
  type: string
  maxLength: 317
  pattern: '^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$'

labelValue: {type: string, maxLength: 63}

labelSelector:
  type: object
  x-kubernetes-map-type: atomic
  properties:
    matchLabels:
      description: Labels that must all be present, with these values.
      type: object
      maxProperties: 100
      additionalProperties: {$ref: labelValue}
    matchExpressions:
      description: Requirements that must all be met.
      type: array
      maxItems: 100
      items:
        type: object
        required: [key, operator]
        x-kubernetes-validations:
        - rule: (self.operator == 'In' || self.operator == 'NotIn') == (has(self.values) && size(self.values) > 0)
          message: In and NotIn need values; Exists and DoesNotExist take none
        properties:
          key: {$ref: labelKey, description: The label's key.}
          operator:
            description: How the label must stand to the values.
            type: string
            enum: [In, NotIn, Exists, DoesNotExist]
          values:
            description: The values for In and NotIn.
            type: array
            maxItems: 1000
            items: {$ref: labelValue}

conditions:
  type: array
  x-kubernetes-list-type: map
  x-kubernetes-list-map-keys: [type]
  items:
    type: object
    required: [type, status]
    properties:
      type: {type: string, description: What the condition is about.}
      status: {type: string, enum: ["True", "False", Unknown], description: Whether it holds.}
      reason: {$ref: reason}
      message: {$ref: message}
      observedGeneration: {type: integer, description: The generation that it describes.}
      lastTransitionTime: {type: string, format: date-time, description: When its status last changed.}

reason: {type: string, description: "The cause as one word, for programs."}

message: {type: string, description: "The cause as a sentence, for people."}
