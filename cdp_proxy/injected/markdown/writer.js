// Writes a content tree as blocks of Markdown.

import { headingLevelOf, partsWhere, textOfPart } from "./content_tree.js";
import { frameIdOf } from "../dom/elements.js";
import { codeOf, isCodeBlock, isLineNumbers, languageOf, writeCodeBlock } from "./code.js";
import { escapeAddress, escapeLineStart, escaperFor, linkEscaperFor } from "./escape.js";
import { joinBlocks, writeDefinition, writeList, writeQuote, writeTerm } from "./nesting.js";
import { addressOfImage, addressOfLink, formulaOf, isDecoration, isPermalink } from "./objects.js";
import { shareableAddress, textOfField } from "./objects.js";
import { Paragraph, writeCodeSpan } from "./paragraph.js";
import { captionOf, dataRowsOf, writeTable } from "./table.js";
import { isStruckTag, readsAsExponent } from "../dom/spacing.js";

/** @type {Marks} */
const NO_MARKS = { link: null, struck: false, bold: false, italic: false, code: false };
/** @type {Record<string, keyof Marks | null>} */
const MARK_OF_TAG = {
  __proto__: null,
  ...{ b: "bold", strong: "bold", i: "italic", em: "italic" },
  ...{ code: "code", kbd: "code", samp: "code", tt: "code" },
};

// A child frame is written as its id (and, if lazy, its address) between two NULs, which no text of the page keeps.
/** @param {Part} tree @param {boolean} links */
export function markdownOfTree(tree, links) {
  const writer = new MarkdownWriter(links);
  return joinBlocks(writer.blocksOf(() => writer.write(tree)));
}

export class MarkdownWriter {
  blocks = /** @type {MarkdownBlock[]} */ ([]);
  paragraph = new Paragraph();
  marks = NO_MARKS;
  within = ""; // "heading", "term" or "cell", where everything has to fit on one line

  /** @param {boolean} links */
  constructor(links) {
    this.links = links;
  }

  /** The blocks that `write` produces, kept apart from those around them. @param {() => void} write */
  blocksOf(write, within = this.within) {
    this.endParagraph();
    const outer = { blocks: this.blocks, within: this.within };
    this.blocks = [];
    this.within = within;
    write();
    this.endParagraph();
    const { blocks } = this;
    Object.assign(this, outer);
    return blocks;
  }

  /** @param {Part} part @param {string} within */
  lineOf(part, within) {
    const blocks = this.blocksOf(() => this.writeChildren(part), within);
    return blocks
      .map(({ text }) => text)
      .join("\n")
      .replace(/\n+/g, within === "cell" ? "<br>" : " ");
  }

  /** @param {string} kind @param {string} text */
  addBlock(kind, text, tight = false) {
    this.endParagraph();
    if (text) this.blocks.push({ kind, text, tight });
  }

  endParagraph() {
    const { paragraph } = this;
    if (!paragraph.last) return;
    this.paragraph = new Paragraph();
    let text = paragraph.toMarkdown();
    if (!this.within)
      text = text
        .split(/\n{2,}/)
        .map((lines) => lines.split("\n").map(escapeLineStart).join("  \n"))
        .join("\n\n");
    if (text) this.blocks.push({ kind: "paragraph", text, tight: false });
    // A link around a whole card is given once, on the card's first words.
    if (this.marks.link && paragraph.runs.some((run) => run.marks.link === this.marks.link && !run.written)) {
      this.marks = { ...this.marks, link: null };
    }
  }

  /** @param {Part} part */
  writeChildren(part) {
    let keepsLines; // asking for a style is slow, so only where it matters
    for (const child of part.children) {
      if (typeof child !== "string") this.write(child);
      else if (!this.paragraph.last && !child.trim()) continue;
      else if (child.includes("\n") && (keepsLines ??= part.box.style.whiteSpaceCollapse !== "collapse"))
        this.writeLines(child);
      else this.paragraph.addText(child, this.marks);
    }
  }

  /** @param {string} text */
  writeLines(text) {
    text.split("\n").forEach((line, index) => {
      if (index) this.paragraph.breakLine(this.marks);
      this.paragraph.addText(line, this.marks);
    });
  }

  /** @param {Part} part */
  write(part) {
    if (part.omitted) return;
    this.markEdge(part);
    this.writeElement(part);
    this.markEdge(part);
  }

  /** @param {Part} part */
  markEdge(part) {
    if (part.block) this.endParagraph();
    else if (this.paragraph.last) this.paragraph.edges.push(part);
  }

  /** @param {Part} part */
  writeElement(part) {
    const { tag, box } = part;
    if (tag === "span" || tag === "i") {
      const names = box.dom.className;
      if (/^(material-(icons|symbols)|copybutton)/.test(names)) return;
      if (names === "katex" && this.writeFormula(part)) return;
    }
    const mark = MARK_OF_TAG[tag];
    if (mark && !(part.block && isCodeBlock(part))) return this.writeMarked(part, mark);
    if (isStruckTag(tag)) return this.writeMarked(part, "struck");
    if (box.frame) return this.writeFrame(part);
    switch (tag) {
      case "a":
        return this.writeLink(part);
      case "br":
        return this.paragraph.breakLine(this.marks);
      case "img":
        return this.writeImage(part);
      case "video":
      case "audio":
        return this.writePlayer(part);
      case "input":
      case "select":
      case "textarea":
        return this.writeField(part);
      case "hr":
        return this.within || this.addBlock("rule", "---");
      case "ul":
      case "ol":
      case "menu":
        return writeList(this, part);
      case "dt":
        return writeTerm(this, part);
      case "dd":
        return writeDefinition(this, part);
      case "blockquote":
        return writeQuote(this, part);
      case "tr":
        return this.writeLayoutRow(part);
      case "sup":
        return this.writeSuperscript(part);
      case "rt":
        return this.paragraph.addText(`(${textOfPart(part)})`, this.marks);
      case "button":
        return /^\s*(copy( code)?|复制(代码)?)\s*$/i.test(textOfPart(part)) || this.writeChildren(part);
      case "math":
      case "mjx-container":
        return this.writeFormula(part) || this.writeChildren(part);
    }
    if (tag === "span" && !part.block) return this.writeChildren(part);
    const level = headingLevelOf(part);
    if (level) return this.writeHeading(part, level);
    if (isCodeBlock(part)) return this.writeCode(part);
    const rows = !this.within && dataRowsOf(part);
    return rows ? this.writeDataTable(part, rows) : this.writeChildren(part);
  }

  /** @param {Part} part @param {keyof Marks} mark @param {true | MarkdownLink} value */
  writeMarked(part, mark, value = true) {
    if (mark !== "code" && mark !== "link" && (this.marks.code || /heading|term/.test(this.within))) {
      return this.writeChildren(part);
    }
    const outer = this.marks;
    this.marks = { ...outer, [mark]: value };
    this.writeChildren(part);
    this.marks = mark === "link" || this.marks.link === outer.link ? outer : { ...outer, link: null };
  }

  /** @param {Part} part */
  writeLink(part) {
    if (isPermalink(part)) return;
    const { dom, shown } = part.box;
    const url = this.links && addressOfLink(part);
    if (!url || (this.within === "heading" && dom.getAttribute("href")?.[0] === "#")) return this.writeChildren(part);
    const link = { url };
    if (!part.chars && !part.pictures) {
      const label = shown && (dom.ariaLabel || dom.title);
      return label && this.paragraph.addText(label, { ...this.marks, link });
    }
    const [heading] = part.blocks ? partsWhere(part, (inner) => headingLevelOf(inner) && inner.chars) : [];
    if (!heading) return this.writeMarked(part, "link", link);
    heading.link = link;
    this.writeChildren(part);
  }

  /** @param {Part} part */
  writeImage({ box }) {
    const dom = /** @type {HTMLImageElement} */ (box.dom);
    if (!box.shown || isDecoration(dom)) return;
    const alt = dom.alt.replace(/[\s\0]+/g, " ").trim();
    const url = this.links && !/^\p{Extended_Pictographic}\P{L}*$/u.test(alt) && addressOfImage(dom);
    if (!url) return this.paragraph.addText(` ${alt} `, this.marks);
    const label = linkEscaperFor(alt, escaperFor(alt, {}))(alt);
    this.paragraph.add(`![${label}](${escapeAddress(url)})`, { ...NO_MARKS, link: this.marks.link }, true);
  }

  /** @param {Part} part */
  writePlayer({ tag, box: { dom, shown } }) {
    const url = shown && this.links && shareableAddress(dom.currentSrc || dom.src);
    if (url) this.paragraph.addText(` ${dom.ariaLabel || dom.title || tag} `, { ...NO_MARKS, link: { url } });
  }

  /** @param {Part} part */
  writeField(part) {
    if (part.box.shown) this.writeLines(` ${textOfField(part)} `);
  }

  /** @param {Part} part */
  writeFormula(part) {
    const formula = part.box.shown && formulaOf(part);
    if (formula) this.paragraph.add(`$${formula.replaceAll("\0", "")}$`, NO_MARKS, true);
    return formula;
  }

  /** @param {Part} part */
  writeSuperscript(part) {
    if (!part.links && readsAsExponent(textOfPart(part))) this.paragraph.add("^", this.marks);
    this.writeChildren(part);
  }

  /** @param {Part} part */
  writeFrame({ box, frames }) {
    const id = frames && frameIdOf(box.element);
    const awaited = /** @type {HTMLIFrameElement} */ (box.dom).loading === "lazy" ? shareableAddress(box.dom.src) : "";
    if (id) this.addBlock("frame", `\0${id} ${awaited}\0`);
  }

  /** @param {Part} part @param {number} level */
  writeHeading(part, level) {
    const outer = this.marks;
    this.endParagraph();
    if (part.link) this.marks = { ...outer, link: part.link };
    const text = this.lineOf(part, "heading");
    if (part.link) this.marks = outer;
    if (text) this.addBlock("heading", this.within ? text : `${"#".repeat(level)} ${text.replace(/ (#+)$/, " \\$1")}`);
  }

  /** @param {Part} part */
  writeCode(part) {
    const code = codeOf(part);
    if (!code) return;
    const spans = () =>
      code
        .split("\n")
        .filter((line) => line.trim())
        .map(writeCodeSpan)
        .join("\n");
    this.addBlock("code", this.within ? spans() : writeCodeBlock(code, languageOf(part)));
  }

  /** @param {Part} part @param {Part[][]} rows */
  writeDataTable(part, rows) {
    const caption = captionOf(part);
    if (caption) this.write(caption);
    this.addBlock(
      "table",
      writeTable(rows, (cell) => this.lineOf(cell, "cell")),
    );
  }

  /** @param {Part} part */
  writeLayoutRow(part) {
    const cells = part.children.filter((cell) => typeof cell !== "string").filter((cell) => !isLineNumbers(cell));
    const blocks = this.blocksOf(() => cells.forEach((cell) => this.write(cell)));
    const isLine =
      blocks.length <= cells.length && blocks.every(({ kind, text }) => kind === "paragraph" && !text.includes("\n"));
    if (isLine) this.addBlock("paragraph", blocks.map(({ text }) => text).join(" "));
    else for (const block of blocks) this.blocks.push(block);
  }
}
