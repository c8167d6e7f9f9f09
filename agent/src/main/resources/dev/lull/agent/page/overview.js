// The views around the grid.

import { counted, el, number, opener } from "./dom.js";
import { MOST, matches, narrowed } from "./grid.js";
import { readyBadge } from "./states.js";

export function replicaLine({ name, version, backend, leading, share }, gone) {
  const elected = leading ? "Active" : "Standby";
  const role = share === undefined ? elected : `Shard, ${Math.round(100 * share)}% of the work`;
  return [
    el("span", { class: "role" }, gone ? "Not answering" : role),
    el("span", {}, name),
    el("span", { class: "build" }, `${version} on ${backend}`),
  ];
}

export function readyCount(items) {
  return items.length > 0 && `${number(items.filter((item) => item.ready).length)} of ${number(items.length)} ready`;
}

export function notices({ replica, fleet }, grid) {
  const notice = (key, ...content) => el("div", { class: "notice", "data-key": key }, content);
  const unlisted = replica.problemTotal - replica.problems.length;
  return [
    grid && fleet.doubt && notice("doubt", el("b", {}, "This may be out of date. "), `The hub is not in step: ${fleet.doubt}`),
    grid?.unreadable.length && notice("unreadable", el("b", {}, "Left out, since this release cannot read them: "), grid.unreadable.join(", ")),
    replica.problemTotal && notice(
      "problems",
      el(
        "details",
        {},
        el("summary", {}, `This replica reports ${counted(replica.problemTotal, "connection problem")}`),
        el("ul", {}, replica.problems.map((line) => el("li", {}, line)), unlisted && el("li", {}, `and ${number(unlisted)} more`)),
      ),
    ),
  ];
}

/** Why the grid is empty or cut short, and what to do about it. */
export function gridNote(fleet, grid, view, filters) {
  const empty = (title, ...advice) => el("div", { class: "empty" }, el("h3", {}, title), el("p", {}, advice));
  const code = (text) => el("code", {}, text);
  if (fleet.state === "off") {
    return empty("The fleet controllers are off", "To place objects on member clusters, add ", code("fleet"), " to ", code("--controllers"));
  } else if (!grid) {
    return empty("Waiting for the hub", fleet.doubt || "Its members and placements have not been listed yet.");
  } else if (grid.members.length === 0) {
    return empty("No members yet", "Add a cluster with ", code("lull join NAME --member-kubeconfig FILE"));
  } else if (grid.placements.length === 0) {
    return empty("No placements yet", "Apply a ClusterResourcePlacement to the hub. To see first what it would do, run ", code("lull plan -f FILE"));
  } else if (view.placements.length === 0) {
    const matching = narrowed(grid, { ...filters, problems: false });
    const count = matching.placements.length;
    if (count === 0) return empty("No placement matches", "Change or clear the filters.");
    if (matching.members.length === 0) return empty("No member matches", "Change or clear the filters.");
    if (!filters.placements && !filters.members) return empty("No placement has a problem", "Each is ready on every member that it picked.");
    const subject = count === 1 ? `${matching.placements[0].title} matches, and is` : `${number(count)} placements match, and are`;
    return empty(`${subject} healthy${filters.members ? " on the members that match" : ""}`, "To see more, clear “Only problems”.");
  }
  const cut = Object.entries(view).filter(([, items]) => items.length > MOST);
  const parts = cut.map(([noun, items]) => `${MOST} of ${number(items.length)} ${noun}`);
  return cut.length && el("p", { class: "remark" }, `Showing the first ${parts.join(" and ")}. Filter to see the others.`);
}

/** Those that are not ready come first, with their cause. */
export function memberList(members, all, typed) {
  if (members.length === 0) {
    const healthy = typed ? "The members that match are healthy." : "No member has a problem.";
    return el("p", { class: "remark" }, all.some(({ name }) => matches(name, typed)) ? healthy : "No member matches.");
  }
  const item = (member) => el(
    "li",
    { "data-key": member.name, class: !member.ready && "unready" },
    opener({ member: member.name }, member.name),
    readyBadge(member),
    el("span", { class: "quiet" }, member.cause || member.kubernetesVersion),
  );
  return el("ul", {}, members.toSorted((a, b) => a.ready - b.ready).map(item));
}

export function figureTiles({ requests, writesSent, writesSkipped, queued, cached }) {
  return [
    tile("API requests", requests, "None yet"),
    tile("Writes sent", writesSent, "None was needed"),
    tile("Writes skipped", writesSkipped, "None yet"),
    tile("Queue depth", queued, "Nothing is waiting"),
    tile("Cached objects", cached, "None yet"),
  ];
}

function tile(title, { total, parts }, whenZero) {
  const rest = total - parts.reduce((sum, part) => sum + part.value, 0);
  const line = (name, value) => el("div", { "data-key": name }, el("dt", { title: name }, name), el("dd", {}, number(value)));
  return el(
    "div",
    { class: "figure" },
    el("h3", {}, title),
    el("p", { class: "total" }, number(total)),
    total === 0
      ? el("p", { class: "quiet" }, whenZero)
      : el("dl", {}, parts.map((part) => line(part.name || "the hub", part.value)), rest && line("all others", rest)),
  );
}
