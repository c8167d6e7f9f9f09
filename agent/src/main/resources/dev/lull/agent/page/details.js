// The panel beside the grid. The API's records leave out empty lists and zeros, hence the defaults.

import { el, number, opener } from "./dom.js";
import { STATES, badge, isProblem, readyBadge } from "./states.js";

const VIEWS = { OfPlacement: ofPlacement, OfMember: ofMember, OfCell: ofCell, Absent: absent };

/** The panel's content; `details` is null while it is being fetched. */
export function detailsView(selection, details) {
  const { placement, member } = selection;
  const both = placement && member;
  const kind = member ? "MemberCluster" : placement.includes("/") ? "ResourcePlacement" : "ClusterResourcePlacement";
  return el(
    "div",
    { "data-key": `${placement} ${member}` },
    el("p", { class: "quiet" }, both ? "Placement on a member" : kind),
    el("h2", {}, both ? [opener({ placement }, placement), " on ", opener({ member }, member)] : placement || member),
    details ? VIEWS[details.type](details) : el("p", { class: "quiet" }, "Loading…"),
  );
}

function absent() {
  return el("p", { class: "cause" }, "This is not on the hub. It may have been deleted.");
}

function ofPlacement({ row, conditions, selectorProblems, selectedResources }) {
  const { totals } = row;
  const placement = titleOf(row);
  return [
    verdict(readyBadge(row), row.cause),
    facts({
      Revision: row.revision || "none yet",
      Updated: `${totals.updated} of ${totals.picked} picked members`,
      Ready: `${totals.ready} of ${totals.picked} picked members`,
    }),
    list("Selectors that select nothing", selectorProblems.map((problem) => entry(`resourceSelectors[${problem.index}]`, problem.reason, problem.message))),
    problemList("Members with a problem", row.cells.map((cell) => ({ cell, placement, label: cell.member }))),
    conditionList(conditions, row.cause),
    list("Selected objects", selectedResources.map((object) => el("li", {}, objectName(object))), totals.selectedResources),
  ];
}

function ofMember({ member, status, labels, taints, properties, rows }) {
  const { orphans = [], orphanTotal = 0 } = status;
  const placed = rows.filter((row) => row.cells[0].revision > 0);
  const pairs = (map) => Object.entries(map).map(([key, value]) => el("li", {}, el("code", {}, `${key}=${value}`)));
  return [
    verdict(readyBadge(member), member.cause),
    facts({ Kubernetes: member.kubernetesVersion || "unknown", Placements: number(placed.length) }),
    problemList("Placements with a problem", rows.map((row) => ({ cell: row.cells[0], placement: titleOf(row), label: titleOf(row) }))),
    list("Objects whose placement is gone", orphans.map((object) => el("li", {}, objectName(object))), orphanTotal),
    conditionList(status.conditions, member.cause),
    list("Labels", pairs(labels)),
    list("Taints", taints.map((taint) => el("li", {}, el("code", {}, taint)))),
    list("Properties", pairs(properties)),
  ];
}

function ofCell({ cell, newestRevision, decision, status = {} }) {
  const { failedPlacements = [], driftedPlacements = [], diffedPlacements = [] } = status;
  const revision = cell.revision === newestRevision ? `${cell.revision}, the newest` : `${cell.revision}; the newest is ${newestRevision}`;
  return [
    verdict(badge(cell.state), cell.cause),
    facts({ Revision: cell.revision > 0 && revision, Scheduler: decision?.picked && decision.message }),
    list("Failures", failedPlacements.map((failed) => entry(objectName(failed.object), failed.reason, failed.message)), status.failedTotal),
    list("Drifted on the member", driftedPlacements.map(differing), status.driftedTotal),
    list("Not placed by Lull, and different", diffedPlacements.map(differing), status.diffedTotal),
    conditionList(status.conditions, cell.cause),
  ];
}

function differing({ object, differences = [], total }) {
  const side = (value) => (value === undefined ? el("i", {}, "not set") : el("code", {}, value));
  const difference = ({ path, valueInHub, valueInMember }) => el(
    "div",
    { class: "difference" },
    el("code", {}, path),
    valueInHub === undefined && valueInMember === undefined
      ? el("p", { class: "quiet" }, "The values are not shown.")
      : facts({ Hub: side(valueInHub), Member: side(valueInMember) }),
  );
  return el("li", {}, el("b", {}, objectName(object)), differences.map(difference), omitted(total - differences.length));
}

function problemList(title, items) {
  const rank = ({ cell }) => Object.keys(STATES).indexOf(cell.state);
  const worstFirst = items.filter(({ cell }) => isProblem(cell.state)).sort((a, b) => rank(a) - rank(b));
  return list(title, worstFirst.map(({ cell, placement, label }) =>
    entry(opener({ placement, member: cell.member }, label), badge(cell.state), cell.cause, label)));
}

/** Leaves out the message that the panel begins with. */
function conditionList(conditions = [], cause) {
  return list("Conditions", conditions.map(({ type, status, reason, message, lastTransitionTime }) => {
    const state = { True: "Ready", False: "Failed" }[status] ?? "Unlisted";
    const since = lastTransitionTime && `since ${new Date(lastTransitionTime).toLocaleString()}`;
    const item = entry(type, badge(state, status), message !== cause && message, type);
    item.append(el("p", { class: "quiet" }, [reason !== type && reason, since].filter(Boolean).join(", ")));
    return item;
  }));
}

const titleOf = ({ namespace, name }) => (namespace ? `${namespace}/${name}` : name);

const objectName = (object) => `${object.kind} ${titleOf(object)}`;

function verdict(state, cause) {
  return el("div", { class: "verdict" }, state, cause && el("p", { class: "cause" }, cause));
}

function facts(values) {
  const known = Object.entries(values).filter(([, value]) => value);
  return el("dl", { class: "facts" }, known.map(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]));
}

function entry(title, aside, message, key) {
  return el(
    "li",
    { "data-key": key },
    el("div", { class: "entry" }, el("b", {}, title), el("span", { class: "quiet" }, aside)),
    message && el("p", { class: "cause" }, message),
  );
}

/** A titled list, of which status may hold only the first items. */
function list(title, items, total = items.length) {
  return total > 0 && el("section", { "data-key": title }, el("h3", {}, title), el("ul", {}, items), omitted(total - items.length));
}

function omitted(count) {
  return count > 0 && el("p", { class: "quiet" }, `Status has no room for ${number(count)} more.`);
}
