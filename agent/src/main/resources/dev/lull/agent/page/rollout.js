// Releases: their stages, their history, and what one revision changed.

import { difference } from "./difference.js";
import { counted, el, number, opener } from "./dom.js";
import { entry, list, objectName } from "./parts.js";
import { badge } from "./states.js";

/** Each phase of a rollout or a stage, as a state's sign and a word. The most pressing comes first. */
const PHASES = {
  Failed: ["Failed", "Failed"],
  Held: ["Unreachable", "Held"],
  AwaitingApproval: ["Unreachable", "Awaiting approval"],
  Deleting: ["Pending", "Deleting"],
  Paused: ["Behind", "Paused"],
  AwaitingRun: ["Behind", "Awaiting a run"],
  Progressing: ["Pending", "Progressing"],
  Updating: ["Pending", "Updating"],
  Waiting: ["Pending", "Waiting"],
  Complete: ["Ready", "Complete"],
  Pending: ["NotPicked", "Not started"],
};

const MOST_RELEASES = 10;

const time = (instant) => new Date(instant).toLocaleString();

export const phaseBadge = (phase) => badge(...(PHASES[phase] ?? ["Unlisted", phase]));

/** The page runs nothing: it shows what to type. */
export function command(text) {
  return text && el("p", { class: "command" }, el("span", { class: "quiet" }, "To go on "), el("code", {}, text));
}

export function undoNote({ undone }) {
  return undone && `Revision ${undone.revision}, ${undone.automatic ? "by its progress deadline" : "on request"}`;
}

/** The placements whose release has stages to go, waits for someone, or was undone. */
export function releaseList(placements) {
  const order = ({ phase }) => Object.keys(PHASES).indexOf(phase);
  const notable = ({ phase, rollout }) => rollout.undone || (phase === "Progressing" ? rollout.stages : phase !== "Complete");
  const releases = placements.filter(notable).sort((a, b) => order(a) - order(b));
  const item = ({ title, phase, rollout, command: text }) => el(
    "li",
    { "data-key": title },
    el(
      "div",
      { class: "release" },
      opener({ placement: title }, title),
      phaseBadge(phase),
      el("span", { class: "quiet" }, rollout.revision && `revision ${rollout.revision}`, rollout.undone && `, which undoes ${rollout.undone.revision}`),
    ),
    phase !== "Deleting" && rollout.stages && el("ol", { class: "stages" }, rollout.stages.map(stageStep)),
    command(text),
  );
  const more = releases.length - MOST_RELEASES;
  return releases.length > 0 && [
    el("ul", {}, releases.slice(0, MOST_RELEASES).map(item)),
    more > 0 && el("p", { class: "remark" }, `${number(more)} more are under way. Filter to see them.`),
  ];
}

function stageStep({ name, phase, updated = 0, total = 0 }) {
  const [state, word] = PHASES[phase];
  return el("li", { "data-key": name }, badge(state, name), el("span", { class: "quiet" }, `${updated}/${total}, ${word.toLowerCase()}`));
}

export function stageList({ stages = [] }, placement) {
  return list("Stages", stages.map(({ name, phase, clusters = [], total = 0, updated = 0, waitUntil, approvalRequest }) => {
    const notes = [
      `${updated} of ${counted(total, "member")} updated`,
      phase === "Waiting" && waitUntil && `waits until ${time(waitUntil)}`,
      approvalRequest && `request ${approvalRequest}`,
    ];
    const item = entry(name, phaseBadge(phase), notes.filter(Boolean).join("; "), name);
    const more = total - clusters.length;
    item.append(el("p", { class: "names" }, clusters.map((member) => [opener({ placement, member }, member), " "]), more > 0 && `and ${more} more`));
    return item;
  }));
}

/** Newest first. Each revision can be compared with the stored one before it. */
export function historyList(history, { rollout, cells }, placement) {
  const item = ({ revision, created, copyOf, released }, index) => {
    const holders = cells.filter((cell) => cell.revision === revision).length;
    const notes = [
      created && time(created),
      copyOf && `a copy of ${copyOf}`,
      released && "released",
      revision === rollout.undone?.revision && "undone",
      holders && `on ${counted(holders, "member")}`,
    ];
    const [from, to] = [String(history[index - 1]?.revision ?? 0), String(revision)];
    return entry(`Revision ${revision}`, opener({ placement, from, to }, "Changes"), notes.filter(Boolean).join(", "), to);
  };
  return list("History", history.map(item).reverse());
}

/** `waiting` stands in until the comparison is fetched. */
export function comparisonView({ from, to }, history = [], comparison, waiting) {
  const choice = (name, chosen) => {
    const numbers = new Set(["0", ...history.map(({ revision }) => String(revision)), chosen]);
    const option = (value) => el("option", { value, selected: value === chosen && "selected" }, value === "0" ? "nothing" : `revision ${value}`);
    return el("label", {}, `${name} `, el("select", { name, "data-key": chosen }, [...numbers].map(option)));
  };
  return el(
    "section",
    { id: "comparison", "data-key": "comparison" },
    el("h3", {}, "Changes ", choice("from", from), " ", choice("to", to)),
    comparison ? changeList(comparison, from, to) : waiting,
  );
}

function changeList({ changes, total, failure }, from, to) {
  const note = (text) => el("p", { class: "quiet" }, text);
  if (failure) return el("p", { class: "cause" }, failure);
  if (total === 0) return note("They have the same content.");
  const more = (count, noun) => count > 0 && note(`${counted(count, `more ${noun}`)} ${count === 1 ? "differs" : "differ"}.`);
  const item = ({ action, object, fields, total: fieldTotal }) => el(
    "li",
    {},
    el("div", { class: "entry" }, el("b", {}, objectName(object)), el("span", { class: "quiet" }, action)),
    fields.map(({ path, before, after }) => difference(path, [`Revision ${from}`, before], [`Revision ${to}`, after])),
    more(fieldTotal - fields.length, "field"),
  );
  return [el("ul", {}, changes.map(item)), more(total - changes.length, "object")];
}
