// Two values of one field, with the part in which they differ marked.

import { el } from "./dom.js";
import { facts } from "./parts.js";

const BLANKS = { " ": "·", "\t": "→", "\r": "␍", "\n": "↵\n" };

/** Each side is a label and a value, which is undefined where that side lacks the field. */
export function difference(path, [oneLabel, one], [otherLabel, other]) {
  return el(
    "div",
    { class: "difference" },
    el("code", {}, path),
    one === undefined && other === undefined
      ? el("p", { class: "quiet" }, "The values are not shown.")
      : facts({ [oneLabel]: side(one, other), [otherLabel]: side(other, one) }),
  );
}

function side(value, other) {
  if (value === undefined) return el("i", {}, "not set");
  if (value === "") return el("i", {}, "empty");
  if (other === undefined) return el("code", {}, value);
  const [mine, theirs] = [[...value], [...other]];
  const shorter = Math.min(mine.length, theirs.length);
  let [start, end] = [0, 0];
  while (start < shorter && mine[start] === theirs[start]) start++;
  while (start + end < shorter && mine.at(-1 - end) === theirs.at(-1 - end)) end++;
  const part = (from, to) => mine.slice(from, to).join("");
  const differing = part(start, mine.length - end);
  return el("code", {}, part(0, start), differing && el("mark", {}, visible(differing)), part(mine.length - end));
}

/** A single space between words needs no sign. */
function visible(text) {
  const code = (character) => `\\u{${character.codePointAt(0).toString(16)}}`;
  return text.replace(/(?!(?<=\S) \S)[\s\p{Cc}\p{Cf}]/gu, (character) => BLANKS[character] ?? code(character));
}
