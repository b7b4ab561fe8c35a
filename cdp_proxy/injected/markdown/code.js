// Blocks of code: their exact text and their language.

import { GUTTER_NAME, namesOfPart, textOfPart } from "./content_tree.js";
import { fenceFor } from "./escape.js";

const LANGUAGE_CLASS = /(?:^|\s)(?:language-|lang-|highlight-source-|highlight-|brush: ?|sourceCode )([\w+#]+)/;
const NO_LANGUAGE = /^(default|none|text|plain|plaintext|container|wrapper)$/;

/** @param {Part} part */
export function isCodeBlock(part) {
  if (part.tag === "pre") return !isListing(part);
  if (!part.block || !part.chars || (part.tag !== "div" && part.tag !== "code")) return false;
  const { style } = part.box;
  return style.whiteSpaceCollapse === "preserve" && style.fontFamily.includes("monospace");
}

/** A server's list of files is preformatted, and its links are all that it is for. @param {Part} pre */
function isListing(pre) {
  const links = pre.children.filter((child) => child.tag === "a" && !child.box.dom.hash);
  return links.length > 0 && links.length === pre.links && pre.linkChars > 0.1 * pre.chars;
}

/** @param {Part} part */
export function isLineNumbers(part) {
  return GUTTER_NAME.test(namesOfPart(part)) && /^[\d\s]*$/.test(textOfPart(part));
}

/** @param {Part} part */
export function codeOf(part) {
  /** @type {string[]} */
  const pieces = [];
  const endLine = () => pieces.length && !pieces.at(-1)?.endsWith("\n") && pieces.push("\n");
  const collect = (/** @type {Part} */ outer) => {
    for (const child of outer.children) {
      if (typeof child === "string") pieces.push(child);
      else if (child.tag === "br") pieces.push("\n");
      else if (child.tag !== "button" && !(/^\s*\d/.test(String(child.children[0])) && isLineNumbers(child))) {
        const isLine = child.block && child.box.shown && child.role !== "cell";
        if (isLine) endLine();
        collect(child);
        if (isLine) endLine();
      }
    }
  };
  collect(part);
  return pieces.join("").replaceAll("\0", "").replaceAll("\u00a0", " ").replace(/^\n+/, "").trimEnd();
}

/** @param {Part} part */
export function languageOf(part) {
  const inner = part.children.find((child) => child.tag === "code");
  for (const holder of [/** @type {Part | undefined} */ (inner), part, part.parent, part.parent?.parent]) {
    const dom = holder?.box.dom;
    if (!dom) continue;
    const declared = dom.getAttribute("data-language") ?? dom.getAttribute("data-lang");
    const language = declared?.match(/^[\w+#-]+$/)?.[0] ?? dom.getAttribute("class")?.match(LANGUAGE_CLASS)?.[1];
    if (language) return NO_LANGUAGE.test(language) ? "" : language;
  }
  return "";
}

/** @param {string} code @param {string} language */
export function writeCodeBlock(code, language) {
  const fence = fenceFor(code, 3);
  return `${fence}${language}\n${code}\n${fence}`;
}
