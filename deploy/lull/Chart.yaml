apiVersion: v2
name: lull
description: The Lull agent, which places objects of a hub cluster on its member clusters
type: application
version: 0.1.0-SNAPSHOT
appVersion: 0.1.0-SNAPSHOT
kubeVersion: ">=1.25.0-0"
