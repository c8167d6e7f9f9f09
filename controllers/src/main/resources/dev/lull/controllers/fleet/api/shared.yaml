# Schemas that several kinds use. In every file here, "$ref: NAME" stands for the schema of that
# name, with the fields beside it laid over it.

name: {type: string, minLength: 1, maxLength: 253}

labelKey:
  type: string
  maxLength: 317
  pattern: '^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$'

labelValue: {type: string, maxLength: 63}

# Its pattern comes from the class Quantity.
quantity:
  x-kubernetes-int-or-string: true
  anyOf: [{type: integer}, {type: string}]

group:
  description: The API group, such as apps. Empty for the core group.
  type: string
  default: ""
  maxLength: 253
  pattern: '^[-a-z0-9.]*$'

version:
  description: The API version without the group, such as v1.
  type: string
  maxLength: 63
  pattern: '^[a-z][-a-z0-9]*$'

kind:
  description: The kind, such as Deployment.
  type: string
  maxLength: 63
  pattern: '^[A-Za-z][-A-Za-z0-9]*$'

pointer:
  type: string
  maxLength: 512
  pattern: '^(/([^/~]|~[01])+)+$'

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
