// The `text=` and `label=` locators, which match what a person can see.

import { flatParent, unclobbered } from "../dom/flat_tree.js";
import { elementAt } from "../dom/geometry.js";
import { packMatches } from "./matches.js";
import { labelsOf, nameOf, placeholderOf, referencedBy, spokenText } from "../aria/names.js";
import { areasOf, isCheckableRole, isControlRole, isValueRole, roleOf } from "../aria/roles.js";
import { isGapBetween } from "../dom/spacing.js";
import { hasArea } from "../dom/visibility.js";
import { walk } from "../dom/walk.js";
import { oneLine } from "../dom/text.js";

const [SAME_TEXT, SAME_WORDS, PART_OF_TEXT, NO_MATCH] = [0, 1, 2, 3];
const SPACED_LETTER =
  /(?![\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}])[\p{L}\p{N}\p{M}]/u;
const SNAPSHOT_MARKS = /~~|(?<=\d)\^(?=\d)/g;
const EMPHASIS_TAG = /^(b|strong|i|em|u|mark)$/;

/** Text as it is compared: without the differences that depend on who typed it. @param {string} text */
function folded(text) {
  const plain = text.normalize("NFKC").toLowerCase().replace(SNAPSHOT_MARKS, "");
  return plain.replaceAll("ς", "σ").replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
}

// "paid" is no part of "unpaid". In scripts without spaces a word may start anywhere.
/** @param {string} text @param {number} at */
function startsWord(text, at) {
  return at === 0 || !SPACED_LETTER.test(text[at - 1]) || !SPACED_LETTER.test(text[at]);
}

/** @param {string} text @param {string} wanted */
function* occurrences(text, wanted) {
  for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + 1)) yield at;
}

/** @param {string} query */
function rankerFor(query) {
  const bare = (/** @type {string} */ text) => text.replace(/[\s:*]+$/, "");
  const wanted = folded(query);
  return (/** @type {string} */ text) => {
    if (text === query) return SAME_TEXT;
    const seen = folded(text);
    if (seen === wanted || (bare(seen) && bare(seen) === bare(wanted))) return SAME_WORDS;
    return [...occurrences(seen, wanted)].some((at) => startsWord(seen, at)) ? PART_OF_TEXT : NO_MATCH;
  };
}

/** @param {string} wanted */
function indexText(wanted) {
  const index = /** @type {TextIndex} */ ({ text: "", pieces: [], named: [], labels: [], areas: [] });
  let spaced = true;
  let span = /** @type {TextSpan | null} */ (null);
  const edges = /** @type {Box[]} */ ([]);
  // Styles are slow to read, so a gap is looked for only where the wanted text could begin or have a space.
  /** @param {string} next */
  const gapMatters = (next) => wanted[0] === next[0] || wanted.includes(` ${next.trimEnd().slice(0, 1)}`);
  const append = (/** @type {string} */ raw, /** @type {string} */ shown) => {
    index.pieces.push({ start: index.text.length, span, raw });
    index.text += shown;
    spaced = shown.endsWith(" ");
    edges.length = 0;
  };
  const gap = () => spaced || append(" ", " ");
  walk(document.documentElement, {
    enter(box) {
      const role = roleOf(box.dom, box.tag);
      const control = isControlRole(role);
      if (box.block || control || box.tag === "br") gap();
      else if (!spaced) edges.push(box);
      span = { box, role, control, outer: span, start: index.text.length, end: 0, firstPiece: index.pieces.length };
      if (!box.shown || box.frame) return;
      if (box.tag === "img") index.areas.push(...areasOf(box.dom));
      if (box.tag === "label") index.labels.push(span);
      if (control || role === "img" || box.dom.hasAttribute("aria-label") || box.dom.hasAttribute("title")) {
        index.named.push(span);
      }
    },
    text(data) {
      const raw = oneLine(`|${data}|`).slice(1, -1);
      const piece = spaced ? raw.trimStart() : raw;
      if (!piece) return;
      const shown = folded(piece);
      if (edges.length && gapMatters(shown) && isGapBetween(index.pieces[index.pieces.length - 1].raw, edges, shown))
        gap();
      append(piece, shown);
    },
    leave(box) {
      if (!span) return;
      span.end = index.text.length;
      span.endPiece = index.pieces.length;
      span = span.outer;
      if (box.block) gap();
      else if (!spaced) edges.push(box);
    },
  });
  return index;
}

/** @param {TextIndex} index @param {TextSpan} span */
function textOfSpan({ pieces }, span) {
  const texts = pieces.slice(span.firstPiece, span.endPiece).map(({ raw }) => raw);
  return texts.join("").trim();
}

/** The innermost element around each occurrence of the text. @param {TextIndex} index @param {string} wanted */
function spansHolding({ text, pieces }, wanted) {
  const spans = /** @type {Set<TextSpan>} */ (new Set());
  let piece = 0;
  for (const at of occurrences(text, wanted)) {
    while (pieces[piece + 1]?.start <= at) piece++;
    let span = pieces[piece].span;
    if (!span) continue; // the gap after the root element
    while (span.outer && span.end < at + wanted.length) span = span.outer;
    const isWhole = span.start === at && span.end === at + wanted.length && !EMPHASIS_TAG.test(span.box.tag);
    if (isWhole || startsWord(text, at)) spans.add(span);
  }
  return spans;
}

/** Keeps the elements that have the best rank so far. */
class BestMatches {
  rank = PART_OF_TEXT;
  elements = /** @type {Set<Element>} */ (new Set());

  /** @param {Element} element @param {number} rank */
  offer(element, rank) {
    if (rank < this.rank) this.elements.clear();
    if (rank <= this.rank) {
      this.rank = rank;
      this.elements.add(element);
    }
  }

  /** In document order, without those that hold another match. */
  packInnermost() {
    const outer = new Set();
    for (const element of this.elements) {
      for (let up = flatParent(element); up && !outer.has(up); up = flatParent(up)) outer.add(up);
    }
    const innermost = preferTopModal([...this.elements].filter((element) => !outer.has(element)).slice(0, 1000));
    innermost.sort((a, b) => (unclobbered(a).compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1));
    return packMatches(innermost, this.rank, true);
  }
}

/** @param {Element | null} element */
function modalAround(element) {
  while (element && !unclobbered(element).matches("dialog:modal, [aria-modal=true]")) element = flatParent(element);
  return element;
}

// Those in the modal dialog that nothing covers, if any are: the page behind it cannot be used.
/** @param {Element[]} elements */
function preferTopModal(elements) {
  if (elements.length < 2) return elements;
  const isOnTop = (/** @type {Element} */ modal) => {
    const { left, right, top, bottom } = unclobbered(modal).getBoundingClientRect();
    /** @param {number} from @param {number} to @param {number} size */
    const middle = (from, to, size) => (Math.max(from, 0) + Math.min(to, size)) / 2;
    return modalAround(elementAt(middle(left, right, innerWidth), middle(top, bottom, innerHeight))) === modal;
  };
  const onTop = [...Map.groupBy(elements, modalAround)].filter(([modal]) => modal && isOnTop(modal));
  return onTop.length ? onTop.flatMap(([, inside]) => inside) : elements;
}

/** Null when there is nothing to look for. @param {string} typed */
function beginSearch(typed) {
  const query = oneLine(typed);
  if (!folded(query)) return null;
  const index = indexText(folded(query));
  return { query, best: new BestMatches(), rankOf: rankerFor(query), index, labelIndex: new Map() };
}

/** @param {string} typed */
export function findByText(typed) {
  const search = beginSearch(typed);
  if (!search) return [];
  const { query, best, rankOf, index, labelIndex } = search;
  for (const area of index.areas) best.offer(area, rankOf(nameOf(area)));
  // An element whose text is a matching control's name stands for that control.
  const standsFor = new Map();
  const namedSpans = [];
  for (const span of index.named) {
    const { element, dom } = span.box;
    const rank = rankOf(nameOf(element, span.role, labelIndex));
    if (rank === NO_MATCH || !hasArea(span.box)) continue;
    if (!span.control) namedSpans.push({ span, rank });
    else {
      best.offer(element, rank);
      for (const part of [element, ...referencedBy(dom, "aria-labelledby")]) standsFor.set(part, { element, rank });
    }
  }
  /** @param {TextSpan} span @param {number} rank */
  const offerSpan = (span, rank) => best.offer(actingElement(span, rank, standsFor), rank);
  for (const { span, rank } of namedSpans) offerSpan(span, rank);
  for (const span of spansHolding(index, folded(query))) {
    const couldBeWhole = span.end - span.start <= 2 * query.length + 8;
    offerSpan(span, couldBeWhole ? Math.min(rankOf(textOfSpan(index, span)), PART_OF_TEXT) : PART_OF_TEXT);
  }
  return best.packInnermost();
}

// The text of a button or a label means the control; a distinct part of a larger control means that part.
/** @param {TextSpan} span @param {number} rank @param {Map<Element, { element: Element, rank: number }>} standsFor */
function actingElement(span, rank, standsFor) {
  for (let outer = /** @type {TextSpan | null} */ (span); outer; outer = outer.outer) {
    const { element, tag, dom } = outer.box;
    if (tag === "label" && dom.control) return dom.control;
    const control = standsFor.get(element);
    if (control && (!outer.control || Math.max(rank, SAME_WORDS) >= control.rank)) return control.element;
    if (outer.control) return outer.end - outer.start <= span.end - span.start + 1 ? element : span.box.element;
  }
  return span.box.element;
}

/** @param {string} typed */
export function findByLabel(typed) {
  const search = beginSearch(typed);
  if (!search) return [];
  const { best, rankOf, index, labelIndex } = search;
  const fields = index.named.filter(
    ({ role, box }) => isValueRole(role) || isCheckableRole(role) || box.dom.type === "file",
  );
  for (const { box, role } of fields) {
    const { element, dom } = box;
    const captions = referencedBy(dom, "aria-labelledby").map((label) => spokenText(label, element));
    const hint = oneLine(placeholderOf(dom) || (dom.getAttribute("data-placeholder") ?? ""));
    const rank = Math.min(...[nameOf(element, role, labelIndex), hint, ...captions].map(rankOf));
    if (rank !== NO_MATCH && hasArea(box)) best.offer(element, rank);
  }
  for (const label of index.labels) {
    const rank = rankOf(textOfSpan(index, label));
    if (rank === NO_MATCH) continue;
    const control = label.box.dom.control ?? fieldBeside(label, fields, labelIndex);
    if (control) best.offer(control, rank);
  }
  return best.packInnermost();
}

// For a label that its author tied to nothing: the unlabelled field that directly follows it.
/** @param {TextSpan} label @param {TextSpan[]} fields @param {LabelIndex} labelIndex */
function fieldBeside(label, fields, labelIndex) {
  const field = fields.find(({ start }) => start >= label.end);
  const adjacent = field && field.start <= label.end + 1;
  return adjacent && !labelsOf(field.box.element, labelIndex).length ? field.box.element : null;
}
