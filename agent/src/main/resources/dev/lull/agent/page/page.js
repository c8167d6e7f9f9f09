// Polls the agent, and holds what the reader has chosen. That is kept in the address too, so that
// a view can be reloaded or passed on.

import { detailsView } from "./details.js";
import { byId, counted, el, show } from "./dom.js";
import { markSelection, matches, narrowed, onChoice, revealCursor, showGrid, showLegend } from "./grid.js";
import { figureTiles, gridNote, memberList, notices, readyCount, replicaLine } from "./overview.js";
import { releaseList } from "./rollout.js";

const POLL_MILLIS = 2000;
const PATIENCE_MILLIS = 10000;

const inputs = { placements: byId("find-placements"), members: byId("find-members"), problems: byId("only-problems") };

let overview = null;
let grid = null;
let lastAnswer = null;
let selection = {};
/** What has been fetched for the selection, and whether the agent has stopped answering. */
const fetched = { details: null, comparison: null, gone: false };
let detailsVersion = null;
let openedFrom = null;
let lastChange = null;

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

  const { figures, fleet } = overview;
  grid = fleet.state === "seen" ? (fleet.grid ?? grid) : null;
  show(byId("notices"), notices(overview, grid));
  show(byId("figures"), figureTiles(figures));
  if (!grid || fleet.grid) showFleet();
  if (!previous && isSelected()) revealCursor();
  if (detailsVersion !== fleet.version || (selection.to && !fetched.comparison)) await fetchDetails();
}

function age(date) {
  const seconds = Math.round((Date.now() - date) / 1000);
  if (seconds < 120) return counted(seconds, "second");
  return seconds < 7200 ? counted(Math.round(seconds / 60), "minute") : counted(Math.round(seconds / 3600), "hour");
}

function showGone(error) {
  if (fetched.gone !== Boolean(error)) {
    fetched.gone = Boolean(error);
    showDetails();
  }
  show(byId("replica"), overview && replicaLine(overview.replica, fetched.gone));
  document.body.classList.toggle("gone", Boolean(error));
  document.title = error ? "Lull (no answer)" : "Lull";
  show(byId("pulse"), error ? "No answer" : "Live");
  show(byId("gone"), error && el(
    "p",
    { class: "notice" },
    el("b", {}, "The agent is not answering. "),
    // An alert is read out whenever it changes, and the age changes with every poll.
    lastAnswer && ["This is how things stood ", el("span", { "aria-hidden": "true" }, `${age(lastAnswer)} ago, `), `at ${lastAnswer.toLocaleTimeString()}. `],
    error.cause ? error.message : "The page keeps trying; if you reach it by port-forward, start that again.",
  ));
}

function showFleet() {
  if (!overview) return;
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
  show(byId("members"), memberList(view.members, members, filters().members));
  const releases = releaseList(placements.filter(({ title }) => matches(title, filters().placements)));
  byId("releases-card").hidden = !releases;
  show(byId("releases"), releases);
}

function showDetails() {
  show(byId("details"), isSelected() && detailsView(selection, fetched));
}

function select(chosen) {
  showSelection(chosen);
  remember(null);
}

function showSelection({ placement = "", member = "", from = "", to = "" }) {
  const panel = byId("panel");
  const fromPanel = panel.contains(document.activeElement);
  if (!fromPanel) openedFrom = document.activeElement;
  if (placement !== selection.placement || member !== selection.member) fetched.details = null;
  selection = { placement, member, from: to && (from || "0"), to };
  fetched.comparison = detailsVersion = null;
  panel.hidden = !isSelected();
  showDetails();
  markSelection(selection);
  // What had the focus in the panel has just gone.
  if (fromPanel) (isSelected() ? panel : openedFrom)?.focus();
  fetchDetails();
}

/** If this fails, the next poll says so and tries again. A revision never changes, so two are compared once. */
async function fetchDetails() {
  if (!isSelected() || !grid) return;
  const [asked, version] = [selection, overview.fleet.version];
  const compares = asked.to && !fetched.comparison;
  const answers = await Promise.all([ask("details", asked), compares && ask("diff", asked)]).catch(() => null);
  if (answers && asked === selection && version === overview.fleet.version) {
    detailsVersion = version;
    fetched.details = answers[0];
    fetched.comparison ||= answers[1];
    showDetails();
    if (compares) byId("comparison")?.scrollIntoView({ block: "nearest" });
  }
}

/** Each view is a step for Back, but what is typed into one filter is a single step. */
function remember(typedInto) {
  const chosen = new URLSearchParams(Object.entries({ ...filters(), ...selection }).filter(([, value]) => value));
  const search = chosen.size > 0 ? `?${chosen}` : "";
  if (search === location.search) return;
  history[typedInto && typedInto === lastChange ? "replaceState" : "pushState"](null, "", location.pathname + search);
  lastChange = typedInto;
}

function recall() {
  const chosen = Object.fromEntries(new URLSearchParams(location.search));
  inputs.placements.value = chosen.placements ?? "";
  inputs.members.value = chosen.members ?? "";
  inputs.problems.checked = chosen.problems === "true";
  lastChange = null;
  showFleet();
  showSelection(chosen);
}

onChoice((subject, { byKeyboard }) => {
  select(subject);
  revealCursor(); // The panel may have taken its place.
  if (byKeyboard) byId("panel").focus({ preventScroll: true });
});
byId("filters").addEventListener("input", ({ target }) => {
  showFleet();
  remember(target.type === "search" && target);
});
byId("details").addEventListener("change", ({ target: { name, value } }) => {
  select({ ...selection, [name]: value });
  byId("details").querySelector(`select[name=${name}]`).focus();
});
addEventListener("popstate", recall);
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
