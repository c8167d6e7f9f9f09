# What "kubectl get" prints. Columns with a priority need "-o wide".

memberColumns:
- {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
- {name: Reason, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}
- {name: Mode, type: string, jsonPath: .spec.mode}
- {name: Version, type: string, jsonPath: .status.kubernetesVersion}
- {name: Nodes, type: string, jsonPath: '.status.properties.kubernetes-fleet\.io/node-count'}
- {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
- {name: Message, type: string, priority: 1, jsonPath: '.status.conditions[?(@.type=="Ready")].message'}

placementColumns:
- {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
- {name: Reason, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}
- {name: Picked, type: integer, jsonPath: .status.totals.picked}
- {name: Updated, type: integer, jsonPath: .status.totals.updated}
- {name: Available, type: integer, jsonPath: .status.totals.ready}
- {name: Objects, type: integer, jsonPath: .status.totals.selectedResources}
- {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
- {name: Type, type: string, priority: 1, jsonPath: .spec.policy.placementType}
- {name: Revision, type: integer, priority: 1, jsonPath: .status.revision}
- {name: Phase, type: string, priority: 1, jsonPath: .status.rollout.phase}
- {name: Suspended, type: boolean, priority: 1, jsonPath: .spec.suspend}
- {name: Message, type: string, priority: 1, jsonPath: '.status.conditions[?(@.type=="Ready")].message'}

clusterResourceOverrideColumns:
- {name: Placement, type: string, jsonPath: .spec.placement.name}
- {name: Accepted, type: string, jsonPath: '.status.conditions[?(@.type=="Accepted")].status'}
- {name: Reason, type: string, jsonPath: '.status.conditions[?(@.type=="Accepted")].reason'}
- {name: Objects, type: integer, jsonPath: .status.matched}
- {name: First-Kind, type: string, jsonPath: '.spec.clusterResourceSelectors[0].kind'}
- {name: First-Object, type: string, jsonPath: '.spec.clusterResourceSelectors[0].name'}
- {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
- {name: Message, type: string, priority: 1, jsonPath: '.status.conditions[?(@.type=="Accepted")].message'}

resourceOverrideColumns:
- {name: Placement, type: string, jsonPath: .spec.placement.name}
- {name: Accepted, type: string, jsonPath: '.status.conditions[?(@.type=="Accepted")].status'}
- {name: Reason, type: string, jsonPath: '.status.conditions[?(@.type=="Accepted")].reason'}
- {name: Objects, type: integer, jsonPath: .status.matched}
- {name: First-Kind, type: string, jsonPath: '.spec.resourceSelectors[0].kind'}
- {name: First-Object, type: string, jsonPath: '.spec.resourceSelectors[0].name'}
- {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
- {name: Message, type: string, priority: 1, jsonPath: '.status.conditions[?(@.type=="Accepted")].message'}

envelopeColumns:
- {name: Age, type: date, jsonPath: .metadata.creationTimestamp}

strategyColumns:
- {name: First-Stage, type: string, jsonPath: '.spec.stages[0].name'}
- {name: Age, type: date, jsonPath: .metadata.creationTimestamp}

runColumns:
- {name: Placement, type: string, jsonPath: .spec.placementName}
- {name: Index, type: string, jsonPath: .status.resourceSnapshotIndexUsed}
- {name: Initialized, type: string, jsonPath: '.status.conditions[?(@.type=="Initialized")].status'}
- {name: Progressing, type: string, jsonPath: '.status.conditions[?(@.type=="Progressing")].status'}
- {name: Succeeded, type: string, jsonPath: '.status.conditions[?(@.type=="Succeeded")].status'}
- {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
- {name: Strategy, type: string, priority: 1, jsonPath: .spec.stagedRolloutStrategyName}

approvalColumns:
- {name: Update-Run, type: string, jsonPath: .spec.parentStageRollout}
- {name: Stage, type: string, jsonPath: .spec.targetStage}
- {name: Approved, type: string, jsonPath: '.status.conditions[?(@.type=="Approved")].status'}
- {name: Age, type: date, jsonPath: .metadata.creationTimestamp}

evictionColumns:
- {name: Placement, type: string, jsonPath: .spec.placementName}
- {name: Member, type: string, jsonPath: .spec.clusterName}
- {name: Valid, type: string, jsonPath: '.status.conditions[?(@.type=="Valid")].status'}
- {name: Executed, type: string, jsonPath: '.status.conditions[?(@.type=="Executed")].status'}
- {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
- {name: Message, type: string, priority: 1, jsonPath: '.status.conditions[?(@.type=="Executed")].message'}

disruptionBudgetColumns:
- {name: Max-Unavailable, type: string, jsonPath: .spec.maxUnavailable}
- {name: Min-Available, type: string, jsonPath: .spec.minAvailable}
- {name: Age, type: date, jsonPath: .metadata.creationTimestamp}

statusCopyColumns:
- {name: Ready, type: string, jsonPath: '.sourceStatus.conditions[?(@.type=="Ready")].status'}
- {name: Reason, type: string, jsonPath: '.sourceStatus.conditions[?(@.type=="Ready")].reason'}
- {name: Revision, type: integer, jsonPath: .sourceStatus.revision}
- {name: Phase, type: string, jsonPath: .sourceStatus.rollout.phase}
- {name: Updated, type: date, jsonPath: .lastUpdatedTime}
