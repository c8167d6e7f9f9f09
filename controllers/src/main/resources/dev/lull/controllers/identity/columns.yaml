# What "kubectl get" prints. Columns with a priority need "-o wide".

identityColumns:
- {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
- {name: Reason, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}
- {name: ServiceAccount, type: string, jsonPath: .spec.serviceAccountName}
- {name: Audiences, type: string, jsonPath: .spec.audiences}
- {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
- {name: Message, type: string, priority: 1, jsonPath: '.status.conditions[?(@.type=="Ready")].message'}

identityBindingColumns:
- {name: Identity, type: string, jsonPath: .spec.identity}
- {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
- {name: Reason, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}
- {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
- {name: Message, type: string, priority: 1, jsonPath: '.status.conditions[?(@.type=="Ready")].message'}

identityExceptionColumns:
- {name: Selector, type: string, jsonPath: .spec.podSelector}
- {name: Age, type: date, jsonPath: .metadata.creationTimestamp}

assignedIdentityColumns:
- {name: Pod, type: string, jsonPath: .spec.pod.name}
- {name: Identity, type: string, jsonPath: .spec.identity}
- {name: Node, type: string, jsonPath: .spec.nodeName}
- {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
