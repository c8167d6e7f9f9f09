// Placements by members. The table holds the focus and points at its current cell, so that it is
// one tab stop and keeps the focus whichever rows come and go.

import { byId, el, number, show } from "./dom.js";
import { STATES, badge, isProblem, notReadySign, rank } from "./states.js";

/** Rows, and likewise columns, past this many are left to the filters. */
export const MOST = 150;

/** With more members than this, a cell has a sign and no word. */
const FEW_MEMBERS = 6;

const PAGE_ROWS = 10;

const table = byId("grid");
let cursor = null;
let selection = {};

/** The placements and members that pass the filters, the worst rows first. Each member knows its `column`. */
export function narrowed(grid, filters) {
  let members = grid.members
    .map((member, column) => ({ ...member, column }))
    .filter((member) => matches(member.name, filters.members));
  let placements = grid.placements.filter((row) => matches(row.title, filters.placements));
  if (filters.problems) {
    const troubled = (row, member) => isProblem(row.states[member.column]);
    const everyMember = members.length === grid.members.length;
    placements = placements.filter((row) => (everyMember && !row.ready) || members.some((member) => troubled(row, member)));
    members = members.filter((member) => !member.ready || placements.some((row) => troubled(row, member)));
  }
  if (members.length > MOST) {
    // Or the cut might hide the one member that has failed.
    members = worstFirst(members, (member) => placements.map((row) => row.states[member.column]));
  }
  return { placements: worstFirst(placements, (row) => members.map((member) => row.states[member.column])), members };
}

/** By the worst of each one's states. Those with no problem keep their order. */
function worstFirst(items, statesOf) {
  const worst = (item) => [...new Set(statesOf(item))].reduce((least, state) => Math.min(least, rank(state)), rank("Ready") - (item.ready ? 0 : 0.5));
  const ranks = new Map(items.map((item) => [item, worst(item)]));
  return items.toSorted((a, b) => ranks.get(a) - ranks.get(b));
}

/** Whether the name holds any of the typed words. */
export function matches(name, typed) {
  const words = typed.toLowerCase().match(/[^\s,]+/g);
  return !words || words.some((word) => name.includes(word));
}

export function showGrid(view) {
  const members = view.members.slice(0, MOST);
  const dense = members.length > FEW_MEMBERS;
  table.className = dense ? "dense" : "roomy";
  show(
    table,
    el("thead", {}, el("tr", {}, el("th", { scope: "col" }, rowLabel("Placement", "Ready")), members.map(columnHead))),
    el("tbody", {}, view.placements.slice(0, MOST).map((row) => gridRow(row, members, dense))),
  );
  mark();
}

export function showLegend(grid) {
  const counts = new Map(Object.keys(STATES).map((state) => [state, 0]));
  for (const row of grid.placements) {
    for (const state of row.states) counts.set(state, counts.get(state) + 1);
  }
  const used = [...counts].filter(([, count]) => count > 0);
  show(byId("legend"), used.map(([state, count]) => el("li", {}, badge(state), " ", el("b", {}, number(count)))));
}

function columnHead(member) {
  return el(
    "th",
    { scope: "col", "data-key": member.name, title: member.ready ? member.name : `${member.name} is not ready` },
    el("div", { class: "member" }, !member.ready && notReadySign(), el("span", { class: "name" }, member.name)),
  );
}

function rowLabel(title, tally, unready) {
  return el(
    "div",
    { class: "placement" },
    el("span", { class: "name" }, title),
    unready && notReadySign(),
    el("span", { class: "tally" }, tally),
  );
}

function gridRow(row, members, dense) {
  const cell = (member) => {
    const state = row.states[member.column];
    return dense
      ? el("td", { "data-key": member.name, class: state, "aria-label": STATES[state].word }, STATES[state].sign)
      : el("td", { "data-key": member.name }, badge(state));
  };
  return el(
    "tr",
    { "data-key": row.title },
    el(
      "th",
      { scope: "row", title: row.ready ? row.title : `${row.title} is not ready: ${row.cause}` },
      rowLabel(row.title, `${row.totals.ready}/${row.totals.picked}`, !row.ready),
    ),
    members.map(cell),
  );
}

/** What a cell stands for: a placement, a member or both. */
function subject(cell) {
  return { placement: cell.parentElement.dataset.key ?? "", member: cell.dataset.key ?? "" };
}

function cellOf({ placement, member }) {
  const withKey = (elements, key) => [...(elements ?? [])].find((each) => (each.dataset.key ?? "") === key);
  return withKey(withKey(table.rows, placement)?.cells, member);
}

function currentCell() {
  return (cursor && cellOf(cursor)) ?? table.rows[1]?.cells[0];
}

function mark() {
  for (const cell of table.querySelectorAll("[id], [aria-selected]")) {
    cell.removeAttribute("id");
    cell.removeAttribute("aria-selected");
  }
  if (selection.placement || selection.member) cellOf(selection)?.setAttribute("aria-selected", "true");
  const cell = currentCell();
  if (cell) {
    cell.id = `cursor-${cell.parentElement.rowIndex}-${cell.cellIndex}`;
    table.setAttribute("aria-activedescendant", cell.id);
  }
}

export function markSelection(selected) {
  selection = selected;
  if (selected.placement || selected.member) cursor = selected;
  mark();
}

/** Scrolls the current cell clear of the sticky headers. */
export function revealCursor() {
  const corner = table.rows[0]?.cells[0];
  if (!corner) return;
  table.parentElement.style.scrollPadding = `${corner.offsetHeight}px 0 0 ${corner.offsetWidth}px`;
  currentCell()?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function move(key) {
  const cell = currentCell();
  const [row, column] = [cell.parentElement.rowIndex, cell.cellIndex];
  const target = {
    ArrowUp: [row - 1, column],
    ArrowDown: [row + 1, column],
    ArrowLeft: [row, column - 1],
    ArrowRight: [row, column + 1],
    PageUp: [row - PAGE_ROWS, column],
    PageDown: [row + PAGE_ROWS, column],
    Home: [row, 0],
    End: [row, Infinity],
  }[key];
  if (!target) return false;
  const nearest = (items, index) => items[Math.max(0, Math.min(index, items.length - 1))];
  cursor = subject(nearest(nearest(table.rows, target[0]).cells, target[1]));
  mark();
  revealCursor();
  return true;
}

export function onChoice(choose) {
  table.addEventListener("click", (event) => {
    const cell = event.target.closest("td, th");
    if (cell) choose(subject(cell), { byKeyboard: false });
  });
  table.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const opens = event.key === "Enter" || event.key === " ";
    if (opens) choose(subject(currentCell()), { byKeyboard: true });
    if (opens || move(event.key)) event.preventDefault();
  });
  // A dense cell is far from its headers. Ten thousand titles are not worth making in advance.
  table.addEventListener("pointerover", ({ target }) => {
    if (!target.matches(".dense td")) return;
    const { placement, member } = subject(target);
    target.title = `${placement} on ${member}: ${target.ariaLabel}`;
  });
}
