package dev.lull.controllers.fleet.kinds;

/**
 * The stages in which objects are written, first to last. A stored revision's digest depends on the
 * order of its objects, so no kind may move to another stage.
 */
enum Stage {
  FOUNDATIONS,
  /** CRDs, configuration, storage and policy. */
  CONFIGURATION,
  ROLES,
  BINDINGS,
  /** Services, workloads and the remaining built-in kinds. */
  WORKLOADS,
  CUSTOM_RESOURCES,
  /** APIServices and admission: last, since they can block writes until their Pods run. */
  INTERCEPTORS
}
