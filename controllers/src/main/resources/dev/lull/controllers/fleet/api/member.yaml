memberCluster:
  description: >-
    A cluster that Lull places objects on. Either the hub reaches it with a kubeconfig, or an agent
    there pulls from the hub. Placements select members by their labels, which always include
    kubernetes-fleet.io/member-name. Deleting a MemberCluster leaves the placed objects where they are.
  type: object
  required: [spec]
  properties:
    status: {$ref: memberStatus}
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
          enum: [Push, Pull]
          maxLength: 4
          default: Push
        kubeconfigSecret:
          description: >-
            The Secret, in the agent's namespace, with the member's kubeconfig. That must name an
            https server and hold its CA and its token or client certificate inline. An exec
            plugin runs only if the agent's configuration lists it.
          type: object
          required: [name]
          properties:
            name: {$ref: name, description: The Secret's name.}
            key: {$ref: name, default: kubeconfig, description: The entry that holds the kubeconfig. Defaults to kubeconfig.}
        taints:
          description: >-
            Keep away the placements that do not tolerate them. They do not affect PickFixed.
          type: array
          maxItems: 100
          items:
            type: object
            required: [key]
            properties:
              key: {$ref: labelKey, description: What a toleration's key must equal.}
              value: {$ref: labelValue, description: What a toleration's value must equal.}
              effect:
                description: |-
                  NoSchedule (default): the member is not picked, and keeps the placements that it has.
                  NoExecute: those move to other members too.
                type: string
                enum: [NoSchedule, NoExecute]
                default: NoSchedule
        properties:
          description: >-
            Quantities for property selectors and sorters, such as example.com/cost: "0.02". Quote
            a decimal. One that is declared here beats one of the same name in status.properties.
          type: object
          maxProperties: 100
          additionalProperties: {$ref: quantity}
