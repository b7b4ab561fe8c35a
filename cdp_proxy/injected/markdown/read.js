// Reads this frame's document, whatever its type.

import { contentTree } from "./content_tree.js";
import { elementOf } from "../dom/elements.js";
import { keptSize, omitSurroundings } from "./main_content.js";
import { writeCodeBlock } from "./code.js";
import { markdownOfTree } from "./writer.js";
import { isVirtualList } from "../dom/offscreen.js";
import { isShell } from "./placeholders.js";

const XHTML = "http://www.w3.org/1999/xhtml";

// `form` is "page", "text" (the body is the document itself) or "media" (there is no text to read).
/** @param {string} scope @param {boolean} links */
export function readDocument(scope, links) {
  const type = document.contentType;
  const about = { ...identifyDocument(), media_type: type };
  if (/^(image|video|audio)\/|\/pdf$/.test(type)) return { ...about, form: "media", body: "" };
  if (!/html|xml/.test(type)) return { ...about, form: "text", body: document.querySelector("pre")?.textContent ?? "" };
  const xml = type === "text/html" ? null : sourceOfXml();
  if (xml !== null) return { ...about, form: "page", body: writeCodeBlock(xml, "xml") };
  return { ...about, form: "page", ...readHtml(scope, links) };
}

export function identifyDocument() {
  return { title: document.title, url: location.href };
}

/** Null when the element is gone. @param {number} id @param {boolean} links */
export function readElement(id, links) {
  const element = elementOf(id);
  const tree = contentTree(element);
  return element && (tree ? { body: markdownOfTree(tree, links), partial: holdsVirtualList(tree) } : { body: "" });
}

/** @param {string} scope @param {boolean} links */
function readHtml(scope, links) {
  const tree = contentTree(document.body ?? document.documentElement);
  if (!tree) return { body: "", pending: true };
  // Omitting changes the tree, so the whole page is written first.
  const whole = scope === "page" ? markdownOfTree(tree, links) : null;
  omitSurroundings(tree);
  const pending = isShell(tree);
  const body = whole ?? markdownOfTree(keptSize(tree) ? tree : (contentTree(tree.box.element) ?? tree), links);
  return { body, pending: pending || !body, partial: holdsVirtualList(tree, scope === "page") };
}

/** @param {Part | PartText} part @returns {boolean} */
function holdsVirtualList(part, withOmitted = false) {
  if (!part.blocks || (part.omitted && !withOmitted)) return false;
  return isVirtualList(part.box) || part.children.some((child) => holdsVirtualList(child, withOmitted));
}

// Chromium's XML viewer moves the document into a hidden element of its own page.
function sourceOfXml() {
  const viewed = document.getElementById("webkit-xml-viewer-source-xml");
  if (!viewed && document.documentElement?.namespaceURI === XHTML) return null;
  const serializer = new XMLSerializer();
  return [...(viewed ?? document).childNodes].map((node) => serializer.serializeToString(node)).join("\n");
}
