// The panel beside the grid. The API's records leave out empty lists and zeros, hence the defaults.

import { el, number, opener } from "./dom.js";
import { difference } from "./difference.js";
import { entry, facts, list, objectName, omitted, titleOf, verdict } from "./parts.js";
import { command, comparisonView, historyList, phaseBadge, stageList, undoNote } from "./rollout.js";
import { badge, isProblem, rank, readyBadge } from "./states.js";

const VIEWS = { OfPlacement: ofPlacement, OfMember: ofMember, OfCell: ofCell, Absent: absent };

/** The panel's content. `details` and `comparison` are null until they are fetched. */
export function detailsView(selection, { details, comparison, gone }) {
  const waiting = el("p", { class: "quiet" }, gone ? "The agent is not answering, so this cannot be shown." : "Loading…");
  const { placement, member } = selection;
  const both = placement && member;
  const kind = member ? "MemberCluster" : placement.includes("/") ? "ResourcePlacement" : "ClusterResourcePlacement";
  return el(
    "div",
    { "data-key": `${placement} ${member}` },
    el("p", { class: "quiet" }, both ? "Placement on a member" : kind),
    el("h2", {}, both ? [opener({ placement }, placement), " on ", opener({ member }, member)] : placement || member),
    details ? VIEWS[details.type](details, selection.to && comparisonView(selection, details.history, comparison, waiting)) : waiting,
  );
}

function absent() {
  return el("p", { class: "cause" }, "This is not on the hub. It may have been deleted.");
}

function ofPlacement({ row, history, conditions, selectorProblems, selectedResources }, comparison) {
  const { totals, rollout } = row;
  const unpicked = row.cells.filter((cell) => cell.state === "NotPicked");
  const placement = titleOf(row);
  return [
    verdict(readyBadge(row), row.cause),
    command(row.command),
    facts({
      Rollout: row.revision && phaseBadge(row.phase),
      Revision: rollout.revision && rollout.revision !== row.revision
        ? `${rollout.revision} goes to members; the newest is ${row.revision}`
        : row.revision || "none yet",
      Undone: undoNote(rollout),
      Run: rollout.run,
      Updated: `${totals.updated} of ${totals.picked} picked members`,
      Ready: `${totals.ready} of ${totals.picked} picked members`,
    }),
    stageList(rollout, placement),
    historyList(history, row, placement),
    comparison,
    list("Selectors that select nothing", selectorProblems.map((problem) => entry(`resourceSelectors[${problem.index}]`, problem.reason, problem.message))),
    problemList("Members with a problem", row.cells.map((cell) => ({ cell, placement, label: cell.member }))),
    list("Members not picked", unpicked.map(({ member, cause }) => entry(opener({ member }, member), "", cause, member))),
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

function ofCell({ cell, newestRevision, targetRevision, decision, status = {} }) {
  const { failedPlacements = [], driftedPlacements = [], diffedPlacements = [] } = status;
  const revision = cell.revision === newestRevision ? `${cell.revision}, the newest` : `${cell.revision}; the newest is ${newestRevision}`;
  return [
    verdict(badge(cell.state), cell.cause),
    facts({
      Revision: cell.revision > 0 && revision,
      "Rolling out": targetRevision !== newestRevision && targetRevision,
      Scheduler: decision?.message !== cell.cause && decision?.message,
    }),
    list("Workloads", cell.workloads.map(workload), cell.workloadTotal),
    list("Failures", failedPlacements.map((failed) => entry(objectName(failed.object), failed.reason, failed.message)), status.failedTotal),
    list("Drifted on the member", driftedPlacements.map(differing), status.driftedTotal),
    list("Not placed by Lull, and different", diffedPlacements.map(differing), status.diffedTotal),
    conditionList(status.conditions, cell.cause),
  ];
}

function workload({ object, wanted, ready, updated, message }) {
  const counts = `${ready}/${wanted} ready${updated < wanted ? `, ${updated} up to date` : ""}`;
  return entry(objectName(object), badge(message ? "Pending" : "Ready", counts), message);
}

function differing({ object, differences = [], total }) {
  const field = ({ path, valueInHub, valueInMember }) => difference(path, ["Hub", valueInHub], ["Member", valueInMember]);
  return el("li", {}, el("b", {}, objectName(object)), differences.map(field), omitted(total - differences.length));
}

function problemList(title, items) {
  const worstFirst = items.filter(({ cell }) => isProblem(cell.state)).sort((a, b) => rank(a.cell.state) - rank(b.cell.state));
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
