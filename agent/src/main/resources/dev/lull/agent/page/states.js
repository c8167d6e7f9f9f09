import { el } from "./dom.js";

/** FleetView's states, worst first. Each has a sign and a word, so that none relies on colour. */
export const STATES = {
  Failed: { sign: "✕", word: "Failed", problem: true },
  Unreachable: { sign: "!", word: "Unreachable", problem: true },
  Differs: { sign: "≠", word: "Differs", problem: true },
  Pending: { sign: "…", word: "Pending", problem: true },
  Behind: { sign: "↑", word: "Behind", problem: true },
  Ready: { sign: "✓", word: "Ready" },
  Unlisted: { sign: "?", word: "Unlisted" },
  NotPicked: { sign: "·", word: "Not picked" },
};

export const isProblem = (state) => STATES[state].problem === true;

/** 0 for the worst. */
export const rank = (state) => Object.keys(STATES).indexOf(state);

function sign(state) {
  return el("span", { class: `sign ${state}`, "aria-hidden": "true" }, STATES[state].sign);
}

export function badge(state, word = STATES[state].word) {
  return el("span", { class: "badge" }, sign(state), word);
}

/** Of a whole placement or member. */
export const readyBadge = ({ ready }) => (ready ? badge("Ready") : badge("Unreachable", "Not ready"));

export const notReadySign = () => el("span", { class: "sign Unreachable", role: "img", "aria-label": "Not ready" }, "!");
