// Views build fresh elements, and `show` brings the page in line with them.

export const byId = (id) => document.getElementById(id);

/** An element. Strings become text, never markup; false and empty values are left out. */
export function el(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

/**
 * Makes these the parent's children while changing as little as it can, so that focus, selected
 * text and scroll positions survive. Children are matched by `data-key`, or else in order.
 */
export function show(parent, ...children) {
  const wanted = keyed(present(children).map((child) => (child instanceof Node ? child : new Text(child))));
  const shown = keyed(parent.childNodes);
  for (const [key, node] of shown) {
    if (!wanted.has(key)) node.remove();
  }
  let next = parent.firstChild;
  for (const [key, fresh] of wanted) {
    const node = shown.get(key) ?? fresh;
    if (node !== fresh) update(node, fresh);
    if (node === next) next = node.nextSibling;
    else insert(node, parent, next);
  }
}

/** Moving a node takes the focus from it. */
function insert(node, parent, next) {
  const focused = document.activeElement;
  parent.insertBefore(node, next);
  if (focused !== document.activeElement) focused.focus({ preventScroll: true });
}

function present(children) {
  return children.flat(Infinity).filter(Boolean);
}

function keyed(nodes) {
  const seen = new Map();
  const byKey = new Map();
  for (const node of nodes) {
    const name = `${node.nodeName} ${node.getAttribute?.("data-key") ?? ""}`;
    seen.set(name, (seen.get(name) ?? 0) + 1);
    byKey.set(`${name} ${seen.get(name)}`, node);
  }
  return byKey;
}

function update(node, fresh) {
  if (node.isEqualNode(fresh)) return;
  if (node instanceof Text) {
    node.data = fresh.data;
    return;
  }
  for (const name of node.getAttributeNames()) {
    // Whether a <details> is open is the reader's choice.
    if (!fresh.hasAttribute(name) && name !== "open") node.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  show(node, [...fresh.childNodes]);
}

export const number = (value) => value.toLocaleString("en");

export const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

/** A button that selects a placement, a member, the one on the other, or two revisions. */
export function opener(selection, ...label) {
  const data = Object.entries(selection).map(([name, value]) => [`data-${name}`, value]);
  return el("button", { type: "button", class: "link", ...Object.fromEntries(data) }, label);
}
