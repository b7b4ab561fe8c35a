// Blocks that hold other blocks: quotations, lists and definitions.

import { partsWhere } from "./content_tree.js";

/** @param {MarkdownBlock[]} blocks */
export function joinBlocks(blocks) {
  return blocks.map(({ text, tight }, index) => (index ? (tight ? "\n" : "\n\n") : "") + text).join("");
}

/** @param {string} text @param {string} first @param {string} rest */
function indentLines(text, first, rest) {
  return first + text.replace(/\n(?=(\n)?)/g, (_, empty) => `\n${empty ? rest.trimEnd() : rest}`);
}

/** @param {MarkdownWriter} writer @param {Part} part */
export function writeQuote(writer, part) {
  const text = joinBlocks(writer.blocksOf(() => writer.writeChildren(part)));
  if (text) writer.addBlock("quote", writer.within ? text : indentLines(text, "> ", "> "));
}

/** @param {MarkdownWriter} writer @param {Part} part */
export function writeList(writer, part) {
  const { dom } = part.box;
  const items = partsWhere(part, (inner) => /^(li|ul|ol)$/.test(inner.tag)).filter(({ tag }) => tag === "li");
  const step = dom.reversed ? -1 : 1;
  let number = dom.reversed && !dom.hasAttribute("start") ? items.length : Number(dom.start);
  const markers = new Map();
  for (const item of items) {
    if (item.box.dom.hasAttribute("value")) number = /** @type {HTMLLIElement} */ (item.box.dom).value;
    markers.set(item, part.tag === "ol" && number >= 0 ? `${number}. ` : "- ");
    number += step;
  }
  const blocks = writer.blocksOf(() => writeItems(writer, part, markers));
  blocks.forEach((block, index) => (block.tight = block.kind === "list" && blocks[index - 1]?.kind === "list"));
  writer.addBlock("list", joinBlocks(blocks));
}

/** @param {MarkdownWriter} writer @param {Part} part @param {Map<Part, string>} markers */
function writeItems(writer, part, markers) {
  for (const child of part.children) {
    if (typeof child === "string") writer.paragraph.addText(child, writer.marks);
    else if (markers.has(child)) writeItem(writer, () => writer.writeChildren(child), markers.get(child) ?? "");
    else if (/^[ou]l$/.test(child.tag) && writer.blocks.length) writeItem(writer, () => writer.write(child), "   ");
    else if (!child.omitted && partsWhere(child, (inner) => markers.has(inner)).length)
      writeItems(writer, child, markers);
    else writer.write(child);
  }
}

/** @param {MarkdownWriter} writer @param {() => void} write @param {string} marker */
function writeItem(writer, write, marker) {
  const blocks = writer.blocksOf(write);
  for (const block of blocks) block.tight ||= block.kind === "list" && /^(-|1\.) /.test(block.text);
  if (blocks.length) writer.addBlock("list", indentLines(joinBlocks(blocks), marker, " ".repeat(marker.length)));
}

/** @param {MarkdownWriter} writer @param {Part} part */
export function writeTerm(writer, part) {
  const outer = writer.marks;
  writer.marks = { ...outer, bold: true };
  const text = writer.lineOf(part, writer.within || "term");
  writer.marks = outer;
  writer.addBlock("term", text, writer.blocks.at(-1)?.kind === "term");
}

/** @param {MarkdownWriter} writer @param {Part} part */
export function writeDefinition(writer, part) {
  const blocks = writer.blocksOf(() => writer.writeChildren(part));
  if (blocks[0]?.kind === "paragraph" && /term|definition/.test(writer.blocks.at(-1)?.kind ?? "")) {
    blocks[0] = { kind: "definition", text: `: ${blocks[0].text}`, tight: true };
  }
  for (const block of blocks) writer.blocks.push(block);
}
