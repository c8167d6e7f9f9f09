clusterResourceEnvelope:
  $ref: envelope
  description: >-
    Holds cluster-scoped objects that are not to exist on the hub. A ClusterResourcePlacement that
    selects it places them, and not the envelope.

resourceEnvelope:
  $ref: envelope
  description: >-
    Holds objects of its own namespace that are not to exist on the hub. A placement that selects it,
    or its whole namespace, places them, and not the envelope.

envelope:
  type: object
  required: [data]
  properties:
    data:
      description: >-
        One manifest for each key, such as deployment.yaml. Whoever may read the envelope reads them
        all, so keep Secrets out of it.
      type: object
      minProperties: 1
      maxProperties: 50
      additionalProperties:
        type: object
        x-kubernetes-preserve-unknown-fields: true
