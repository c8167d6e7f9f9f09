artifact: "dev.lull:lull-quarkus:${project.version}"
name: Lull
description: Runs Kubernetes controllers that are beans.
metadata:
  keywords: [kubernetes, operator, controller]
  categories: [cloud]
  config: [lull.]
  built-with-quarkus-core: "${quarkus.version}"
