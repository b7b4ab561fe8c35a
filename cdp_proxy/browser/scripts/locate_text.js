// The `text=` and `label=` locators, which match what a person can see.

import { flatParent, unclobbered } from "./dom.js";
import { elementAt } from "./geometry.js";
import { packMatches } from "./matches.js";
import { labelsOf, nameOf, placeholderOf, referencedBy, spokenText } from "./names.js";
import { areasOf, isCheckableRole, isControlRole, isValueRole, roleOf } from "./roles.js";
import { isGapBetween } from "./spacing.js";
import { hasArea } from "./visibility.js";
import { walk } from "./walk.js";
import { oneLine } from "./wording.js";

const [SAME_TEXT, SAME_WORDS, PART_OF_TEXT, NO_MATCH] = [0, 1, 2, 3];
const SPACED_LETTER =
  /(?![\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}])[\p{L}\p{N}\p{M}]/u;
const SNAPSHOT_MARKS = /~~|(?<=\d)\^(?=\d)/g;
const EMPHASIS_TAG = /^(b|strong|i|em|u|mark)$/;

/** Text as it is compared: without the differences that depend on who typed it. */
function folded(text) {
  const plain = text.normalize("NFKC").toLowerCase().replace(SNAPSHOT_MARKS, "");
  return plain.replaceAll("ς", "σ").replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
}

/** "paid" is no part of "unpaid". In scripts without spaces a word may start anywhere. */
function startsWord(text, at) {
  return at === 0 || !SPACED_LETTER.test(text[at - 1]) || !SPACED_LETTER.test(text[at]);
}

function* occurrences(text, wanted) {
  for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + 1)) yield at;
}

function rankerFor(query) {
  const bare = (text) => text.replace(/[\s:*]+$/, "");
  const wanted = folded(query);
  return (text) => {
    if (text === query) return SAME_TEXT;
    const seen = folded(text);
    if (seen === wanted || (bare(seen) && bare(seen) === bare(wanted))) return SAME_WORDS;
    return [...occurrences(seen, wanted)].some((at) => startsWord(seen, at)) ? PART_OF_TEXT : NO_MATCH;
  };
}

/** The visible text as one string, which stretch of it each element holds, and the elements that have names. */
function surveyText(wanted) {
  const survey = { text: "", pieces: [], named: [], labels: [], areas: [] };
  let spaced = true;
  let span = null;
  const edges = [];
  // Styles are slow to read, so a gap is looked for only where the wanted text could begin or have a space.
  const gapMatters = (next) => wanted[0] === next[0] || wanted.includes(` ${next.trimEnd().slice(0, 1)}`);
  const append = (raw, shown) => {
    survey.pieces.push({ start: survey.text.length, span, raw });
    survey.text += shown;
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
      span = { box, role, control, outer: span, start: survey.text.length, end: 0, firstPiece: survey.pieces.length };
      if (!box.shown || box.frame) return;
      if (box.tag === "img") survey.areas.push(...areasOf(box.dom));
      if (box.tag === "label") survey.labels.push(span);
      if (control || role === "img" || box.dom.hasAttribute("aria-label") || box.dom.hasAttribute("title")) {
        survey.named.push(span);
      }
    },
    text(data) {
      const raw = oneLine(`|${data}|`).slice(1, -1);
      const piece = spaced ? raw.trimStart() : raw;
      if (!piece) return;
      const shown = folded(piece);
      if (edges.length && gapMatters(shown) && isGapBetween(survey.pieces.at(-1).raw, edges, shown)) gap();
      append(piece, shown);
    },
    leave(box) {
      span.end = survey.text.length;
      span.endPiece = survey.pieces.length;
      span = span.outer;
      if (box.block) gap();
      else if (!spaced) edges.push(box);
    },
  });
  return survey;
}

function textOfSpan({ pieces }, span) {
  return pieces
    .slice(span.firstPiece, span.endPiece)
    .map(({ raw }) => raw)
    .join("")
    .trim();
}

/** The innermost element around each occurrence of the text. */
function spansHolding({ text, pieces }, wanted) {
  const spans = new Set();
  let piece = 0;
  for (const at of occurrences(text, wanted)) {
    while (pieces[piece + 1]?.start <= at) piece++;
    let span = pieces[piece].span;
    while (span.outer && span.end < at + wanted.length) span = span.outer;
    const isWhole = span.start === at && span.end === at + wanted.length && !EMPHASIS_TAG.test(span.box.tag);
    if (isWhole || startsWord(text, at)) spans.add(span);
  }
  return spans;
}

/** Keeps the elements that have the best rank so far. */
class BestMatches {
  rank = PART_OF_TEXT;
  elements = new Set();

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
    const follows = (a, b) => unclobbered(a).compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING;
    const innermost = preferTopModal([...this.elements].filter((element) => !outer.has(element)).slice(0, 1000));
    return packMatches(
      innermost.sort((a, b) => (follows(a, b) ? -1 : 1)),
      this.rank,
      true,
    );
  }
}

function modalAround(element) {
  while (element && !unclobbered(element).matches("dialog:modal, [aria-modal=true]")) element = flatParent(element);
  return element;
}

/** Those in the modal dialog that nothing covers, if any are: the page behind it cannot be used. */
function preferTopModal(elements) {
  if (elements.length < 2) return elements;
  const isOnTop = (modal) => {
    const { left, right, top, bottom } = unclobbered(modal).getBoundingClientRect();
    const middle = (from, to, size) => (Math.max(from, 0) + Math.min(to, size)) / 2;
    return modalAround(elementAt(middle(left, right, innerWidth), middle(top, bottom, innerHeight))) === modal;
  };
  const onTop = [...Map.groupBy(elements, modalAround)].filter(([modal]) => modal && isOnTop(modal));
  return onTop.length ? onTop.flatMap(([, inside]) => inside) : elements;
}

/** The best of the matches that `offerMatches` finds. */
function searchPage(typed, offerMatches) {
  const query = oneLine(typed);
  if (!folded(query)) return [];
  const best = new BestMatches();
  offerMatches({ query, best, rankOf: rankerFor(query), survey: surveyText(folded(query)), labelIndex: new Map() });
  return best.packInnermost();
}

export function findByText(typed) {
  return searchPage(typed, offerTexts);
}

export function findByLabel(typed) {
  return searchPage(typed, offerFields);
}

function offerTexts({ query, best, rankOf, survey, labelIndex }) {
  for (const area of survey.areas) best.offer(area, rankOf(nameOf(area)));
  // An element whose text is a matching control's name stands for that control.
  const standsFor = new Map();
  const namedSpans = [];
  for (const span of survey.named) {
    const { element, dom } = span.box;
    const rank = rankOf(nameOf(element, span.role, labelIndex));
    if (rank === NO_MATCH || !hasArea(span.box)) continue;
    if (!span.control) namedSpans.push([span, rank]);
    else {
      best.offer(element, rank);
      for (const part of [element, ...referencedBy(dom, "aria-labelledby")]) standsFor.set(part, { element, rank });
    }
  }
  const offerSpan = (span, rank) => best.offer(actingElement(span, rank, standsFor), rank);
  for (const [span, rank] of namedSpans) offerSpan(span, rank);
  for (const span of spansHolding(survey, folded(query))) {
    const couldBeWhole = span.end - span.start <= 2 * query.length + 8;
    offerSpan(span, couldBeWhole ? Math.min(rankOf(textOfSpan(survey, span)), PART_OF_TEXT) : PART_OF_TEXT);
  }
}

/** The text of a button or a label means the control; a distinct part of a larger control means that part. */
function actingElement(span, rank, standsFor) {
  for (let outer = span; outer; outer = outer.outer) {
    const { element, tag, dom } = outer.box;
    if (tag === "label" && dom.control) return dom.control;
    const control = standsFor.get(element);
    if (control && (!outer.control || Math.max(rank, SAME_WORDS) >= control.rank)) return control.element;
    if (outer.control) return outer.end - outer.start <= span.end - span.start + 1 ? element : span.box.element;
  }
  return span.box.element;
}

function offerFields({ best, rankOf, survey, labelIndex }) {
  const fields = survey.named.filter(
    ({ role, box }) => isValueRole(role) || isCheckableRole(role) || box.dom.type === "file",
  );
  for (const { box, role } of fields) {
    const { element, dom } = box;
    const captions = referencedBy(dom, "aria-labelledby").map((label) => spokenText(label, element));
    const hint = oneLine(placeholderOf(dom) || (dom.getAttribute("data-placeholder") ?? ""));
    const rank = Math.min(...[nameOf(element, role, labelIndex), hint, ...captions].map(rankOf));
    if (rank !== NO_MATCH && hasArea(box)) best.offer(element, rank);
  }
  for (const label of survey.labels) {
    const rank = rankOf(textOfSpan(survey, label));
    if (rank === NO_MATCH) continue;
    const control = label.box.dom.control ?? fieldBeside(label, fields, labelIndex);
    if (control) best.offer(control, rank);
  }
}

/** For a label that its author tied to nothing: the unlabelled field that directly follows it. */
function fieldBeside(label, fields, labelIndex) {
  const field = fields.find(({ start }) => start >= label.end);
  const adjacent = field && field.start <= label.end + 1;
  return adjacent && !labelsOf(field.box.element, labelIndex).length ? field.box.element : null;
}
