package dev.lull.controllers.fleet.simulation;

/**
 * Takes one rule out of the simulated agent, by distorting what goes into or out of the real code.
 */
enum Sabotage {
  NONE,
  /** Every change goes to all members at once. */
  NO_BUDGET,
  /** Members render with their live labels, so a relabel goes around the budget. */
  LIVE_LABELS,
  /** A member counts as having proved whatever it has applied. */
  NO_PROOF,
  /** Trials are forgotten, so waves do not wait for each other. */
  NO_WAVE_ORDER,
  /** Each edit becomes a revision. */
  NO_SETTLING,
  /** Typos go ahead unconfirmed. */
  NO_HOLDS,
  /** Members overwrite content that the record does not know. */
  NO_HISTORY,
  /** Status does not hear of an edit until it has settled. */
  LATE_STATUS,
  /** Approvals give themselves. */
  NO_APPROVALS,
  /** A pause is ignored. */
  NO_PAUSE,
  /** A copy may go before its replacement runs. */
  NO_SURGE,
  /** A pulling member that gets no answer deletes anyway. */
  SILENCE_IS_CONSENT,
  /** A pulling member drops its work when it is cut off. */
  NO_COPY,
  /** A member's new server begins by writing its objects again. */
  REWRITING,
  /** A changed record is handed out by the decider, but other replicas read the one before. */
  STALE_RECORD
}
