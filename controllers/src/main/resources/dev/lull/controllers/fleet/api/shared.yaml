# Schemas that several kinds use. In every file here, "$ref: NAME" stands for the schema of that
# name, with the fields beside it laid over it.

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
