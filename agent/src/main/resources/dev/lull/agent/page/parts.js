// What the panel's views are built from.

import { el, number } from "./dom.js";

export const titleOf = ({ namespace, name }) => (namespace ? `${namespace}/${name}` : name);

export const objectName = (object) => `${object.kind} ${titleOf(object)}`;

export function verdict(state, cause) {
  return el("div", { class: "verdict" }, state, cause && el("p", { class: "cause" }, cause));
}

export function facts(values) {
  const known = Object.entries(values).filter(([, value]) => value);
  return el("dl", { class: "facts" }, known.map(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]));
}

export function entry(title, aside, message, key) {
  return el(
    "li",
    { "data-key": key },
    el("div", { class: "entry" }, el("b", {}, title), el("span", { class: "quiet" }, aside)),
    message && el("p", { class: "cause" }, message),
  );
}

/** A titled list, of which status may hold only the first items. */
export function list(title, items, total = items.length) {
  return total > 0 && el("section", { "data-key": title }, el("h3", {}, title), el("ul", {}, items), omitted(total - items.length));
}

export function omitted(count) {
  return count > 0 && el("p", { class: "quiet" }, `Status has no room for ${number(count)} more.`);
}
