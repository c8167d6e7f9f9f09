// Polls the agent, and holds what the reader has chosen. That is kept in the address too, so that
// a view can be reloaded or passed on.

import { detailsView } from "./details.js";
import { byId, el, show } from "./dom.js";
import { markSelection, narrowed, onChoice, revealCursor, showGrid, showLegend } from "./grid.js";
import { figureTiles, gridNote, memberList, notices, readyCount, replicaLine } from "./overview.js";

const POLL_MILLIS = 2000;
const PATIENCE_MILLIS = 10000;

const inputs = { placements: byId("find-placements"), members: byId("find-members"), problems: byId("only-problems") };

let overview = null;
let grid = null;
let lastAnswer = null;
let selection = { placement: "", member: "" };
let detailsVersion = null;
let openedFrom = null;

const filters = () => ({ placements: inputs.placements.value, members: inputs.members.value, problems: inputs.problems.checked });

const isSelected = () => Boolean(selection.placement || selection.member);

async function ask(route, parameters) {
  const response = await fetch(`page/${route}?${new URLSearchParams(parameters)}`, { signal: AbortSignal.timeout(PATIENCE_MILLIS) });
  if (!response.ok) throw new Error(`It answers: ${await response.text()}`, { cause: response });
  return response.json();
}

async function poll() {
  try {
    if (!document.hidden || !overview) await refresh();
  } finally {
    setTimeout(poll, POLL_MILLIS);
  }
}

async function refresh() {
  const previous = overview?.fleet;
  try {
    overview = await ask("overview", { have: previous?.version ?? "" });
  } catch (error) {
    showGone(error);
    return;
  }
  lastAnswer = new Date();
  showGone(null);

  const { replica, figures, fleet } = overview;
  grid = fleet.state === "seen" ? (fleet.grid ?? grid) : null;
  show(byId("replica"), replicaLine(replica));
  show(byId("notices"), notices(overview, grid));
  show(byId("figures"), figureTiles(figures));
  if (!grid || fleet.grid) showFleet();
  if (!previous && isSelected()) revealCursor();
  if (detailsVersion !== fleet.version) await fetchDetails();
}

function showGone(error) {
  document.body.classList.toggle("gone", Boolean(error));
  document.title = error ? "Lull (no answer)" : "Lull";
  show(byId("pulse"), error ? "No answer" : "Live");
  show(byId("gone"), error && el(
    "p",
    { class: "notice" },
    el("b", {}, "The agent is not answering. "),
    lastAnswer && `This is how things stood at ${lastAnswer.toLocaleTimeString()}. `,
    error.cause ? error.message : "The page keeps trying; if you reach it by port-forward, start that again.",
  ));
}

function showFleet() {
  const { placements = [], members = [] } = grid ?? {};
  const view = narrowed({ placements, members }, filters());
  byId("filters").hidden = placements.length === 0 && !Object.values(filters()).some(Boolean);
  byId("grid-frame").hidden = byId("grid-foot").hidden = view.placements.length === 0;
  byId("members-card").hidden = members.length === 0;
  showGrid(view);
  showLegend({ placements });
  show(byId("grid-note"), gridNote(overview.fleet, grid, view, filters()));
  show(byId("placement-count"), readyCount(placements));
  show(byId("member-count"), readyCount(members));
  show(byId("members"), memberList(view.members, filters().members));
}

function select({ placement = "", member = "" }) {
  const panel = byId("panel");
  const fromPanel = panel.contains(document.activeElement);
  if (!fromPanel) openedFrom = document.activeElement;
  selection = { placement, member };
  detailsVersion = null;
  panel.hidden = !isSelected();
  show(byId("details"), isSelected() && detailsView(selection, null));
  markSelection(selection);
  // What had the focus in the panel has just gone.
  if (fromPanel) (isSelected() ? panel : openedFrom)?.focus();
  remember();
  fetchDetails();
}

/** If this fails, the next poll says so and tries again. */
async function fetchDetails() {
  if (!isSelected() || !grid) return;
  const [asked, version] = [selection, overview.fleet.version];
  const details = await ask("details", asked).catch(() => null);
  if (details && asked === selection && version === overview.fleet.version) {
    detailsVersion = version;
    show(byId("details"), detailsView(asked, details));
  }
}

function remember() {
  const chosen = new URLSearchParams(Object.entries({ ...filters(), ...selection }).filter(([, value]) => value));
  history.replaceState(null, "", chosen.size > 0 ? `?${chosen}` : location.pathname);
}

function recall() {
  const chosen = Object.fromEntries(new URLSearchParams(location.search));
  inputs.placements.value = chosen.placements ?? "";
  inputs.members.value = chosen.members ?? "";
  inputs.problems.checked = chosen.problems === "true";
  select(chosen);
}

onChoice((subject, { byKeyboard }) => {
  select(subject);
  revealCursor(); // The panel may have taken its place.
  if (byKeyboard) byId("panel").focus({ preventScroll: true });
});
byId("filters").addEventListener("input", () => {
  showFleet();
  remember();
});
byId("close").addEventListener("click", () => select({}));
document.addEventListener("click", ({ target }) => {
  const link = target.closest("button.link");
  if (!link) return;
  select(link.dataset);
  byId("panel").focus({ preventScroll: true });
});
document.addEventListener("keydown", (event) => {
  if (event.target.matches("input[type=search]")) return;
  if (event.key === "Escape") select({});
  if (event.key === "/") {
    event.preventDefault();
    inputs.placements.focus();
  }
});

recall();
poll();
