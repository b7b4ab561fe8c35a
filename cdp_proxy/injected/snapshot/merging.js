// Rewrites the lines of an element once all of them are known.

import { controlLine, shownName } from "../aria/describe.js";
import { idOf } from "../dom/elements.js";
import { nameOf } from "../aria/names.js";
import { hasArea } from "../dom/visibility.js";
import { isPunctuation } from "../dom/text.js";

const LONGEST_CELL = 600;
const CLICKABLE_TEXT_LINES = 3;

/** @param {SnapshotLine} line */
function readsAsText({ kind, role }) {
  return kind === "text" || role === "link" || role === "clickable";
}

/** @param {SnapshotLine[]} lines */
function joinedText(lines) {
  return lines
    .filter(readsAsText)
    .map(({ kind, text, name }) => (kind === "text" ? text : name))
    .reduce((joined, part) => joined + (/^[,.;:)](\s|$)/.test(part) || joined.at(-1) === "(" ? "" : " ") + part, "")
    .trim();
}

// The text from `start` on becomes the one line `text`, and the controls follow it.
/** @param {SnapshotLine[]} lines @param {number} start @param {"heading" | "row"} kind
 * @param {string} text @param {Element} element */
function replaceText(lines, start, kind, text, element) {
  const old = lines.splice(start);
  const first = old.find((line) => line.kind === "text" && !(isPunctuation(line.text) && old.some(({ id }) => id)));
  if (first) lines.push({ ...first, kind, text, element, alert: old.some((line) => line.alert) });
  for (const line of old) if (line.kind !== "text") lines.push(Object.assign(line, { under: first && lines[start] }));
}

/** @param {SnapshotLine[]} lines @param {number} start @param {number} level @param {Element} element */
export function mergeHeading(lines, start, level, element) {
  replaceText(lines, start, "heading", `${"#".repeat(level)} ${joinedText(lines.slice(start))}`, element);
}

// A row that lays out a page, rather than holding data, is left as it is.
/** @param {SnapshotLine[]} lines @param {number} start @param {number[]} cellEnds @param {Element} element */
export function mergeRow(lines, start, cellEnds, element) {
  if (cellEnds.length < 2) return;
  const ends = [...cellEnds.slice(0, -1), lines.length];
  const cells = ends.map((end, index) => joinedText(lines.slice(ends[index - 1] ?? start, end)));
  if (cells.some((cell) => cell.length > LONGEST_CELL)) return;
  const text = cells.map((cell) => (cell ? `| ${cell.replaceAll("|", "\\|")}` : "|")).join(" ");
  replaceText(lines, start, "row", text.replace(/( \|)+$/, ""), element);
}

// Gives an element that answers to the mouse a line of its own. Unless it is `certain` to be a target itself,
// one that holds controls or much text is taken to listen on behalf of its content.
/** @param {{ lines: SnapshotLine[], labelIndex: LabelIndex, scope: LineScope }} writer
 * @param {number} start @param {Box} box @param {string} role @param {boolean} certain */
export function settleClickable({ lines, labelIndex, scope }, start, box, role, certain) {
  const count = lines.length - start;
  const head = lines.slice(start, start + CLICKABLE_TEXT_LINES);
  const small = count <= CLICKABLE_TEXT_LINES && head.every(({ kind }) => kind === "text");
  if (!small && !certain) return;
  const captions = small ? head : head.filter(({ kind }) => /^(text|heading|row)$/.test(kind)).slice(0, 1);
  if (count ? !captions.length : !hasArea(box)) return;
  const caption = captions.map(({ kind, text }) => (kind === "heading" ? text.replace(/^#+ /, "") : text)).join(" ");
  const name = caption && !box.dom.hasAttribute("aria-label") ? caption : nameOf(box.element, "clickable", labelIndex);
  if (!certain && name !== shownName(name)) return;
  /** @type {SnapshotLine} */
  const line = {
    kind: "control",
    text: controlLine(box.element, role, name),
    element: box.element,
    id: idOf(box.element),
    role,
    name: shownName(name),
    main: scope.main,
    alert: captions.some(({ alert }) => alert),
  };
  const repeated = name === caption && name === line.name && captions[0] === head[0] ? captions.length : 0;
  lines.splice(start, repeated, line);
}
