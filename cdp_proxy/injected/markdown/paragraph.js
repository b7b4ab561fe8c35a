// One paragraph: collects runs of text with their marks, settles white space, and writes them as Markdown.

import { escapeAddress, escaperFor, fenceFor, isWordCharacter, linkEscaperFor } from "./escape.js";
import { hasSideGap } from "../dom/spacing.js";

const UNSPACED_SCRIPT = /[\u2e80-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef\ud840-\ud8bf]/;
const MARK_ORDER = /** @type {const} */ (["link", "struck", "bold", "italic", "code"]);
const MARKERS = { struck: "~~", bold: "**", italic: "*" };

export class Paragraph {
  runs = /** @type {TextRun[]} */ ([]);
  last = ""; // the last character written
  gap = ""; // white space owed before the next: " ", or "\n" where the source only wrapped its line
  edges = /** @type {Part[]} */ ([]); // the parts entered or left since then

  /** @param {string} data @param {Marks} marks */
  addText(data, marks) {
    const text = data.replace(/[\0\u00ad\u200b\ufeff]/g, "");
    const core = text.trim();
    if (core.length < text.length) this.#owe(core ? text.slice(0, text.indexOf(core[0])) : text);
    if (!core) return;
    this.add(/[^\S ]| {2}/.test(core) ? core.replace(/\s+/g, collapsedSpace) : core, marks);
    this.#owe(text.slice(text.trimEnd().length));
  }

  /** `written` is Markdown that stands in place of the text. @param {string} text @param {Marks} marks */
  add(text, marks, written = false) {
    const space = this.#needsSpace(text[0]) ? " " : "";
    const previous = this.runs.at(-1);
    if (previous?.marks === marks && !written && !previous.written) previous.text += space + text;
    else this.runs.push({ text: space + text, marks, written });
    this.last = text[text.length - 1];
    this.gap = "";
    this.edges.length = 0;
  }

  /** @param {Marks} marks */
  breakLine(marks) {
    this.gap = "";
    if (this.last) this.add("\n", marks);
  }

  /** @param {string} space */
  #owe(space) {
    if (space && this.gap !== "\n") this.gap = space.includes("\n") ? "\n" : " ";
  }

  /** @param {string} next */
  #needsSpace(next) {
    const { last, gap } = this;
    if (!last || last === "\n" || next === "\n") return false;
    if (gap) return gap === " " || !(UNSPACED_SCRIPT.test(last) && UNSPACED_SCRIPT.test(next));
    return this.edges.length > 0 && standApart(this.edges, last, next);
  }

  /** Lines are separated by "\n". */
  toMarkdown() {
    const { runs } = this;
    const emphasis = runs.some(({ marks }) => marks.bold || marks.italic);
    const escape = escaperFor(proseOf(runs), { emphasis, code: runs.some(({ marks }) => marks.code) });
    return writeRuns(runs, 0, escape).trim();
  }
}

/** @param {string} space @param {number} at @param {string} text */
function collapsedSpace(space, at, text) {
  if (space === "\u3000") return space;
  const wrapped = space.includes("\n") && UNSPACED_SCRIPT.test(text[at - 1]);
  return wrapped && UNSPACED_SCRIPT.test(text[at + space.length]) ? "" : " ";
}

// Tags, buttons and flex items are kept apart by their style, with no space in the source.
/** @param {Part[]} edges @param {string} last @param {string} next */
function standApart(edges, last, next) {
  if (edges.some((part) => part.apart)) return !/[.,;:!?)]/.test(next) && !/[($€£¥]/.test(last);
  if (!isWordCharacter(last) || !isWordCharacter(next)) return false;
  return edges.some(({ box }) => hasSideGap(box));
}

/** @param {TextRun[]} runs @param {number} level @param {Escaper} escape @returns {string} */
function writeRuns(runs, level, escape) {
  if (level === MARK_ORDER.length) return runs.map((run) => (run.written ? run.text : escape(run.text))).join("");
  const mark = MARK_ORDER[level];
  if (!runs.some((run) => run.marks[mark])) return writeRuns(runs, level + 1, escape);
  /** @type {string[]} */
  const pieces = [];
  for (let start = 0, end = 0; start < runs.length; start = end) {
    const value = runs[start].marks[mark];
    while (end < runs.length && runs[end].marks[mark] === value) end++;
    const group = runs.slice(start, end);
    const inner = writeRuns(group, level + 1, value ? escaperInside(mark, group, escape) : escape);
    if (!value) pieces.push(inner);
    else {
      const before = pieces.at(-1)?.at(-1) ?? "";
      if (mark === "link" && before === "!" && inner[0] !== " ") pieces.push(`${pieces.pop()?.slice(0, -1)}\\!`);
      if (mark === "link") pieces.push(writeLink(inner, /** @type {MarkdownLink} */ (value).url));
      else pieces.push(applyMark(mark, inner, before, runs[end]?.text[0] ?? ""));
    }
  }
  return pieces.join("");
}

/** @param {TextRun[]} runs */
function proseOf(runs) {
  return runs.map((run) => (run.written || run.marks.code ? "x" : run.text)).join("");
}

/** @param {keyof Marks} mark @param {TextRun[]} runs @param {Escaper} escape */
function escaperInside(mark, runs, escape) {
  if (mark === "code") return String;
  return mark === "link" ? linkEscaperFor(proseOf(runs), escape) : escape;
}

/** @param {Exclude<keyof Marks, "link">} mark @param {string} inner @param {string} before @param {string} after */
function applyMark(mark, inner, before, after) {
  /** @type {(core: string) => string} */
  const write = mark === "code" ? writeCodeSpan : (core) => emphasise(core, MARKERS[mark], before, after);
  return inner
    .split("\n")
    .map((line) => aroundCore(line, write))
    .join("\n");
}

/** @param {string} text @param {(core: string) => string} write */
function aroundCore(text, write) {
  const core = text.trim();
  if (!core) return text;
  const start = text.indexOf(core[0]);
  return text.slice(0, start) + write(core) + text.slice(start + core.length);
}

/** @param {string} inner @param {string} url */
function writeLink(inner, url) {
  return aroundCore(inner, (core) => {
    const text = core.replace(/\n+/g, " ");
    return text === url ? `<${url}>` : `[${text}](${escapeAddress(url)})`;
  });
}

/** @param {string} code */
export function writeCodeSpan(code) {
  if (!code.includes("`")) return `\`${code}\``;
  const fence = fenceFor(code, 1);
  return `${fence} ${code} ${fence}`;
}

// A marker between punctuation and a letter does not count, which is the usual case in Chinese.
/** @param {string} core @param {string} marker @param {string} before @param {string} after */
function emphasise(core, marker, before, after) {
  if (!isWordCharacter(core)) return core;
  const head = isWordCharacter(before) ? (core.match(/^[^\p{L}\p{N}*`\\![]*/u)?.[0] ?? "") : "";
  const tail = isWordCharacter(after) ? (core.slice(-8).match(/(?<!\\)[^\p{L}\p{N}*`\\)]*$/u)?.[0] ?? "") : "";
  return head + marker + core.slice(head.length, core.length - tail.length) + marker + tail;
}
