// Turns the walk into the lines of a snapshot.

import { hasMouseListener } from "./clickable.js";
import { controlLine, shownName } from "../aria/describe.js";
import { frameIdOf, idOf } from "../dom/elements.js";
import { mergeHeading, mergeRow, settleClickable } from "./merging.js";
import { nameOf } from "../aria/names.js";
import { isVirtualList } from "../dom/offscreen.js";
import { areasOf, isControlRole, roleOf } from "../aria/roles.js";
import { isGapBetween, isStruckTag, readsAsExponent, struckOut } from "../dom/spacing.js";
import { gaugeReading } from "../aria/values.js";
import { hasArea } from "../dom/visibility.js";
import { isVisible, walk } from "../dom/walk.js";
import { hasWords, inQuotes, oneLine, shortened } from "../dom/text.js";

const NOTICE_CLASS = /(^|[\s_-])(errors?|errorlist|errornote|invalid|alert|danger|toast|flash|messagelist)($|[\s_-])/i;
const CELL_ROLE = /^(cell|gridcell|columnheader|rowheader)$/;
const NOTICE_LENGTH = 400;
const MORE_ROWS = "[scroll this list for more rows]";

/** @param {Element | null} root */
export function pageLines(root) {
  const writer = new LineWriter(root);
  walk(root, writer);
  writer.endLine();
  return writer.lines;
}

class LineWriter {
  lines = /** @type {SnapshotLine[]} */ ([]);
  pending = "";
  pendingBox = /** @type {Box | null} */ (null);
  /** The inline boxes that began or ended since the last pending text. */
  edges = /** @type {Box[]} */ ([]);
  lastText = "";
  labelIndex = new Map();
  /** How many lines so far are structure that a table row cannot swallow. */
  structures = 0;
  /** @type {LineScope} */
  scope = { said: null, pointer: false, main: false, alert: false, row: null, preformatted: false, struck: false };

  /** @param {Element | null} root */
  constructor(root) {
    this.root = root;
  }

  /** @param {Box} box */
  enter(box) {
    const outer = this.scope;
    const { said, pointer, main, alert, row, preformatted, struck } = outer;
    const role = roleOf(box.dom, box.tag);
    if (box.block || box.tag === "br") this.endLine();
    this.scope = { outer, said, pointer, main, alert, row, preformatted, struck, finish: null };
    if (this.pending) this.enterInline(box);
    if (isStruckTag(box.tag)) this.scope.struck = true;
    if (box.scrolls && box.shown && isVirtualList(box)) this.afterwards(() => this.add("text", MORE_ROWS, box.element));
    if (row && CELL_ROLE.test(role)) this.afterwards(() => row.push(this.lines.length));
    if (box.tag === "pre") this.scope.preformatted = true;
    if (isControlRole(role)) this.enterControl(box, role);
    else if (box.frame) this.enterFrame(box);
    else if (box.tag === "label" && box.dom.control) this.enterLabel(box, box.dom.control);
    else if (said === null) {
      this.watchForClicks(box);
      if (role) this.enterStructure(box, role);
      if (!this.scope.alert) this.watchForNotice(box);
    }
  }

  /** @param {Box} box */
  enterInline(box) {
    const { tag, dom, shown } = box;
    if (!this.scope.preformatted) this.edges.push(box);
    if (tag === "sup" && shown && readsAsExponent(dom.textContent) && !dom.querySelector("a")) this.pending += "^";
  }

  /** @param {string} data @param {Box} box */
  text(data, box) {
    if (this.scope.said) {
      this.scope.said.push(data);
    } else if (this.pending || this.scope.preformatted || data.trim()) {
      if (this.edges.length && isGapBetween(this.lastText, this.edges, data)) this.pending += " ";
      this.edges.length = 0;
      this.lastText = data;
      this.pending += this.scope.struck ? struckOut(data) : data;
      this.pendingBox ??= box;
    }
  }

  /** @param {Box} box */
  leave(box) {
    if (box.block || this.scope.finish) this.endLine();
    else if (this.pending && !this.scope.preformatted) this.edges.push(box);
    this.scope.finish?.();
    this.scope = /** @type {LineScope} */ (this.scope.outer);
  }

  endLine() {
    const { pending, pendingBox, scope } = this;
    scope.said?.push(" ");
    if (!pending) return;
    const { element } = /** @type {Box} */ (pendingBox);
    this.pending = "";
    this.pendingBox = null;
    this.edges.length = 0;
    for (const part of scope.preformatted ? pending.split("\n") : [pending]) {
      const text = oneLine(part);
      if (!text) continue;
      this.add("text", scope.preformatted ? part.match(/^[ \t]*/)?.[0] + text : text, element);
    }
  }

  /** @param {SnapshotLine["kind"]} kind @param {string} text @param {Element} element */
  add(kind, text, element) {
    const { alert, main } = this.scope;
    /** @type {SnapshotLine} */
    const line = { kind, text, element, id: 0, role: "", name: "", frameId: null, alert, main };
    this.lines.push(line);
    return line;
  }

  // Runs `step(index of the element's first line)` when the element ends, before any added earlier.
  /** @param {(start: number) => void} step */
  afterwards(step) {
    this.endLine();
    const start = this.lines.length;
    const earlier = this.scope.finish;
    this.scope.finish = () => {
      step(start);
      earlier?.();
    };
  }

  /** @param {Element} element @param {string} role @param {string} name */
  addControl(element, role, name) {
    this.endLine();
    const line = this.add("control", controlLine(element, role, name, element === this.root), element);
    return Object.assign(line, { id: idOf(element), role, name: shownName(name) });
  }

  /** @param {Box} box @param {string} role */
  enterControl(box, role) {
    this.scope.pointer = true;
    if (!isReachable(box)) return;
    const name = nameOf(box.element, role, this.labelIndex);
    const line = this.addControl(box.element, role, name);
    line.concealed = box.concealed;
    if (box.concealed) line.text += " hidden";
    if (role === "listbox") return;
    const said = (this.scope.said = /** @type {string[]} */ ([]));
    if (!box.dom.isContentEditable) this.afterwards(() => this.addUnnamedText(line, said));
  }

  // What a control shows but its name does not say: the choice in a custom dropdown, the rest of a card.
  /** @param {SnapshotLine} line @param {string[]} said */
  addUnnamedText(line, said) {
    const name = line.name.toLowerCase();
    if (said.every((piece) => !hasWords(piece) || name.includes(oneLine(piece).toLowerCase()))) return;
    const text = oneLine(said.join(""));
    if (text.length > 80) this.add("text", text, line.element);
    else line.text += ` ${line.role === "combobox" ? "value" : "text"}=${inQuotes(text)}`;
  }

  /** @param {Box} box @param {Dom} control */
  enterLabel(box, control) {
    const role = roleOf(control);
    this.scope.pointer = true;
    if (!box.shown || !isControlRole(role)) return;
    const name = nameOf(control, role, this.labelIndex);
    const rendered = control.checkVisibility({ visibilityProperty: true });
    // A styled label often stands in for a checkbox or a file input that is not rendered at all.
    if (!rendered && /^(checkbox|radio|file)$/.test(control.type ?? "")) this.addControl(control, role, name);
    else if (!rendered || !isVisible(control)) return;
    const spoken = shownName(name).toLowerCase();
    this.afterwards((start) => {
      for (const line of this.lines.splice(start)) {
        if (line.kind !== "text" || line.alert || !spoken.includes(line.text.toLowerCase())) this.lines.push(line);
      }
    });
  }

  /** @param {Box} box */
  enterFrame(box) {
    const frameId = frameIdOf(box.element);
    const frame = /** @type {HTMLElement} */ (box.element);
    if (!frameId || !box.shown || frame.offsetWidth <= 1 || frame.offsetHeight <= 1) return;
    this.addRegion("frame", box).frameId = frameId;
  }

  /** @param {"frame" | "dialog"} kind @param {Box} box */
  addRegion(kind, { element }) {
    this.endLine();
    this.structures++;
    const name = shownName(nameOf(element, kind, this.labelIndex));
    return Object.assign(this.add(kind, name ? `${kind} ${inQuotes(name)}` : kind, element), { id: idOf(element) });
  }

  /** @param {Box} box @param {string} role */
  enterStructure(box, role) {
    if (role === "main") this.scope.main = true;
    else if (role === "row") this.enterRow(box);
    else if (!box.shown) return;
    else if (role === "heading") this.enterHeading(box);
    else if (role === "dialog" || role === "alertdialog") this.enterDialog(box, role);
    else if (role === "alert" || role === "status") this.enterAlert(role);
    else if (role === "img" || role === "progressbar" || role === "meter") this.addPicture(box, role);
  }

  /** @param {Box} box */
  enterRow({ element }) {
    const cellEnds = (this.scope.row = /** @type {number[]} */ ([]));
    const structures = ++this.structures;
    this.afterwards((start) => {
      if (this.structures === structures) mergeRow(this.lines, start, cellEnds, element);
    });
  }

  /** @param {Box} box */
  enterHeading({ dom, tag, element }) {
    const level = Number(dom.getAttribute("aria-level") ?? tag[1]) || 2;
    this.structures++;
    this.afterwards((start) => mergeHeading(this.lines, start, Math.min(Math.max(level, 1), 6), element));
  }

  /** @param {Box} box @param {string} role */
  enterDialog(box, role) {
    if (!hasArea(box)) return;
    const line = this.addRegion("dialog", box);
    line.modal = box.dom.matches(":modal, [aria-modal=true]");
    if (line.modal) line.text += " modal";
    if (role === "alertdialog") this.scope.alert = true;
  }

  /** @param {string} role */
  enterAlert(role) {
    this.afterwards((start) => {
      const first = this.lines[start];
      if (first?.kind === "text" && !first.text.startsWith(`${role}: `)) first.text = `${role}: ${first.text}`;
    });
    this.scope.alert = true;
  }

  /** @param {Box} box @param {string} role */
  addPicture(box, role) {
    const { dom, element } = box;
    const words = oneLine(`${nameOf(element, role, this.labelIndex)} ${role === "img" ? "" : gaugeReading(dom)}`);
    if (words) this.text(` [${role}: ${shortened(words, 200)}] `, box);
    for (const area of areasOf(dom)) this.addControl(area, "link", nameOf(area));
  }

  // Most sites mark an error or a toast only by a class name. A long stretch so marked is not a message.
  /** @param {Box} box */
  watchForNotice({ dom, block }) {
    const live = dom.getAttribute("aria-live");
    if (!(live && live !== "off") && !NOTICE_CLASS.test(dom.getAttribute("class") ?? "")) return;
    if (!block && this.scope.preformatted) return;
    this.afterwards((start) => {
      const lines = this.lines.slice(start, start + 12);
      const length = lines.reduce((sum, { text }) => sum + text.length, 0);
      if (lines.length < 12 && length <= NOTICE_LENGTH) for (const line of lines) line.alert ||= line.kind === "text";
    });
  }

  /** @param {Box} box */
  watchForClicks(box) {
    const pointer = box.style.cursor === "pointer";
    const startsPointer = pointer && !this.scope.pointer;
    this.scope.pointer = pointer;
    const draggable = box.dom.getAttribute("draggable") === "true";
    if (!startsPointer && !draggable && !hasMouseListener(box)) return;
    if (!box.shown || box.tag === "body" || box.tag === "html") return;
    const certain = startsPointer || draggable || box.tag === "tr" || box.dom.hasAttribute("onclick");
    this.afterwards((start) => settleClickable(this, start, box, draggable ? "draggable" : "clickable", certain));
  }
}

// A control that only a keyboard or a hovering mouse reveals is listed; one hidden from everybody is not.
/** @param {Box} box */
function isReachable({ shown, concealed, dom, style, tag }) {
  if (!shown) return concealed && !dom.closest("[aria-hidden=true], [inert]");
  // Component libraries keep an invisible field only so that the form submits a value.
  return !(tag === "input" && Number(dom.tabIndex) < 0 && dom.ariaHidden === "true" && style.opacity === "0");
}
