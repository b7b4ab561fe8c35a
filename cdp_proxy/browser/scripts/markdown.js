// Reads this frame's document, whatever its type.

import { contentTree } from "./content_tree.js";
import { elementOf } from "./elements.js";
import { keptSize, omitSurroundings } from "./main_content.js";
import { writeCodeBlock } from "./markdown_code.js";
import { markdownOfTree } from "./markdown_writer.js";
import { isVirtualList } from "./offscreen.js";
import { isShell } from "./shell.js";

const XHTML = "http://www.w3.org/1999/xhtml";

/** `form` is "page", "text" (the body is the document itself) or "media" (there is no text to read). */
export function readDocument(scope, links) {
  const type = document.contentType;
  const about = { ...identifyDocument(), media_type: type };
  if (/^(image|video|audio)\/|\/pdf$/.test(type)) return { ...about, form: "media", body: "" };
  if (!/html|xml/.test(type))
    return { ...about, form: "text", body: document.querySelector("pre")?.textContent ?? "" };
  const xml = type === "text/html" ? null : sourceOfXml();
  if (xml !== null) return { ...about, form: "page", body: writeCodeBlock(xml, "xml") };
  return { ...about, form: "page", ...readHtml(scope, links) };
}

export function identifyDocument() {
  return { title: document.title, url: location.href };
}

/** Null when the element is gone. */
export function readElement(id, links) {
  const element = elementOf(id);
  const tree = contentTree(element);
  return (
    element && (tree ? { body: markdownOfTree(tree, links), partial: holdsVirtualList(tree) } : { body: "" })
  );
}

function readHtml(scope, links) {
  const tree = contentTree(document.body ?? document.documentElement);
  if (!tree) return { body: "", pending: true };
  // Omitting changes the tree, so the whole page is written first.
  const whole = scope === "page" ? markdownOfTree(tree, links) : null;
  omitSurroundings(tree);
  const pending = isShell(tree);
  const body = whole ?? markdownOfTree(keptSize(tree) ? tree : contentTree(tree.box.element), links);
  return { body, pending: pending || !body, partial: holdsVirtualList(tree, scope === "page") };
}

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
