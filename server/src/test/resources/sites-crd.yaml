apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: sites.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Site, plural: sites}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                hosts: {type: array, items: {type: string}}
                replicas: {type: integer}
                theme: {type: string}
                note: {type: string}
            status:
              type: object
              properties: {phase: {type: string}, url: {type: string}}
    - name: v1beta1
      served: true
      storage: false
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                hosts: {type: array, items: {type: string}}
                replicas: {type: integer}
            status:
              type: object
              properties: {phase: {type: string}}
    - name: v1alpha1
      served: true
      storage: false
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                host: {type: string}
                size: {type: integer}
                legacy: {type: boolean}
            status:
              type: object
              properties: {phase: {type: string}}
