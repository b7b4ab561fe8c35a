// One paragraph: collects runs of text with their marks, settles white space, and writes them as Markdown.

import { escapeAddress, escaperFor, fenceFor, isWordCharacter, linkEscaperFor } from "./markdown_escape.js";
import { hasSideGap } from "./spacing.js";

const UNSPACED_SCRIPT = /[\u2e80-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef\ud840-\ud8bf]/;
const MARK_ORDER = ["link", "struck", "bold", "italic", "code"];
const MARKERS = { struck: "~~", bold: "**", italic: "*" };

export class Paragraph {
  runs = [];
  last = ""; // the last character written
  gap = ""; // white space owed before the next: " ", or "\n" where the source only wrapped its line
  edges = []; // the parts entered or left since then

  addText(data, marks) {
    const text = data.replace(/[\0\u00ad\u200b\ufeff]/g, "");
    const core = text.trim();
    if (core.length < text.length) this.#owe(core ? text.slice(0, text.indexOf(core[0])) : text);
    if (!core) return;
    this.add(/[^\S ]| {2}/.test(core) ? core.replace(/\s+/g, collapsedSpace) : core, marks);
    this.#owe(text.slice(text.trimEnd().length));
  }

  /** `written` is Markdown that stands in place of the text. */
  add(text, marks, written = false) {
    const space = this.#needsSpace(text[0]) ? " " : "";
    const previous = this.runs.at(-1);
    if (previous?.marks === marks && !written && !previous.written) previous.text += space + text;
    else this.runs.push({ text: space + text, marks, written });
    this.last = text.at(-1);
    this.gap = "";
    this.edges.length = 0;
  }

  breakLine(marks) {
    this.gap = "";
    if (this.last) this.add("\n", marks);
  }

  #owe(space) {
    if (space && this.gap !== "\n") this.gap = space.includes("\n") ? "\n" : " ";
  }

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

function collapsedSpace(space, at, text) {
  if (space === "\u3000") return space;
  const wrapped = space.includes("\n") && UNSPACED_SCRIPT.test(text[at - 1]);
  return wrapped && UNSPACED_SCRIPT.test(text[at + space.length]) ? "" : " ";
}

// Tags, buttons and flex items are kept apart by their style, with no space in the source.
function standApart(edges, last, next) {
  if (edges.some((part) => part.apart)) return !/[.,;:!?)]/.test(next) && !/[($€£¥]/.test(last);
  if (!isWordCharacter(last) || !isWordCharacter(next)) return false;
  return edges.some(({ box }) => hasSideGap(box));
}

function writeRuns(runs, level, escape) {
  if (level === MARK_ORDER.length)
    return runs.map((run) => (run.written ? run.text : escape(run.text))).join("");
  const mark = MARK_ORDER[level];
  if (!runs.some((run) => run.marks[mark])) return writeRuns(runs, level + 1, escape);
  const pieces = [];
  for (let start = 0, end = 0; start < runs.length; start = end) {
    const value = runs[start].marks[mark];
    while (end < runs.length && runs[end].marks[mark] === value) end++;
    const group = runs.slice(start, end);
    const inner = writeRuns(group, level + 1, value ? escaperInside(mark, group, escape) : escape);
    if (!value) pieces.push(inner);
    else {
      const before = pieces.at(-1)?.at(-1) ?? "";
      if (mark === "link" && before === "!" && inner[0] !== " ")
        pieces.push(`${pieces.pop().slice(0, -1)}\\!`);
      pieces.push(applyMark(mark, value, inner, before, runs[end]?.text[0] ?? ""));
    }
  }
  return pieces.join("");
}

function proseOf(runs) {
  return runs.map((run) => (run.written || run.marks.code ? "x" : run.text)).join("");
}

function escaperInside(mark, runs, escape) {
  if (mark === "code") return String;
  return mark === "link" ? linkEscaperFor(proseOf(runs), escape) : escape;
}

function applyMark(mark, value, inner, before, after) {
  if (mark === "link") return aroundCore(inner, (core) => writeLink(core.replace(/\n+/g, " "), value.url));
  const write = mark === "code" ? writeCodeSpan : (core) => emphasise(core, MARKERS[mark], before, after);
  return inner
    .split("\n")
    .map((line) => aroundCore(line, write))
    .join("\n");
}

function aroundCore(text, write) {
  const core = text.trim();
  if (!core) return text;
  const start = text.indexOf(core[0]);
  return text.slice(0, start) + write(core) + text.slice(start + core.length);
}

function writeLink(text, url) {
  return text === url ? `<${url}>` : `[${text}](${escapeAddress(url)})`;
}

export function writeCodeSpan(code) {
  if (!code.includes("`")) return `\`${code}\``;
  const fence = fenceFor(code, 1);
  return `${fence} ${code} ${fence}`;
}

// A marker between punctuation and a letter does not count, which is the usual case in Chinese.
function emphasise(core, marker, before, after) {
  if (!isWordCharacter(core)) return core;
  const head = isWordCharacter(before) ? core.match(/^[^\p{L}\p{N}*`\\![]*/u)[0] : "";
  const tail = isWordCharacter(after)
    ? (core.slice(-8).match(/(?<!\\)[^\p{L}\p{N}*`\\)]*$/u)?.[0] ?? "")
    : "";
  return head + marker + core.slice(head.length, core.length - tail.length) + marker + tail;
}
