// Accessible names, computed as Chromium computes them (https://www.w3.org/TR/accname-1.2/),
// except that numbers are kept apart and struck text is marked.

import { flatChildren, unclobbered } from "../dom/flat_tree.js";
import { isNamedByContent, isValueRole, roleOf } from "./roles.js";
import { hasSideGap, isStruckTag, readsAsExponent, struckOut } from "../dom/spacing.js";
import { shownValue } from "./values.js";
import { oneLine } from "../dom/text.js";

const NAME_DEPTH_LIMIT = 100;
const NAME_TEXT_LIMIT = 5000;
const UNSPOKEN_TAGS = new Set(["script", "style", "noscript", "template", "desc", "metadata", "defs", "iframe"]);
const CONTAINER_ROLES = /^(group|menu|menubar|tree|treegrid|grid|dialog|tabpanel|toolbar|navigation)$/;
/** @type {Record<string, string>} */
const DEFAULT_BUTTON_NAMES = { submit: "Submit", reset: "Reset", image: "Submit", file: "Choose File" };

// `labelIndex` is a Map to share between the calls of one walk: `element.labels` searches the whole
// document each time, which is quadratic for a long form.
/** @param {Element} element @param {LabelIndex} labelIndex */
export function labelsOf(element, labelIndex = new Map()) {
  if (!("labels" in element) || element instanceof HTMLFormElement) return [];
  const root = /** @type {ParentNode} */ (element.getRootNode());
  const labels = labelIndex.get(root) ?? Map.groupBy(root.querySelectorAll("label"), (label) => label.control);
  labelIndex.set(root, labels);
  return labels.get(element) ?? [];
}

/** The elements that an attribute such as aria-labelledby points at. @param {Dom} dom @param {string} attribute */
export function referencedBy(dom, attribute) {
  const ids = dom.getAttribute(attribute)?.split(/\s+/) ?? [];
  return ids.flatMap((id) => /** @type {Partial<Document>} */ (dom.getRootNode()).getElementById?.(id) ?? []);
}

/** @param {Element} element */
export function nameOf(element, role = roleOf(unclobbered(element)), labelIndex = new Map()) {
  const dom = unclobbered(element);
  const naming = { named: element, labelIndex, referenced: false, withHidden: false, depth: 0 };
  const fromContent = isNamedByContent(role) || role === "heading" || role === "clickable";
  return (
    oneLine(authoredName(element, dom, naming)) ||
    (fromContent ? oneLine(contentName(element, getComputedStyle(element), naming)) : "") ||
    oneLine(dom.getAttribute("title") || placeholderOf(dom))
  );
}

/** @param {Dom} dom */
export function placeholderOf(dom) {
  return dom.getAttribute("placeholder") || dom.getAttribute("aria-placeholder") || "";
}

/** The text of a label, or of an element that describes `named`. @param {Element} element @param {Element} named */
export function spokenText(element, named) {
  return oneLine(referencedName(element, { named, labelIndex: new Map(), depth: 0 }));
}

/** @param {Element} element @param {Omit<Naming, "referenced" | "withHidden">} naming */
function referencedName(element, naming) {
  const style = getComputedStyle(element);
  const withHidden =
    style.visibility !== "visible" ||
    unclobbered(element).closest("[aria-hidden=true]") !== null ||
    (style.display !== "contents" && !unclobbered(element).checkVisibility());
  const named = element === naming.named ? undefined : naming.named;
  return partName(element, { ...naming, named, referenced: true, withHidden });
}

/** @param {Element} element @param {Dom} dom @param {Naming} naming */
function authoredName(element, dom, naming) {
  if (!naming.referenced) {
    const parts = referencedBy(dom, "aria-labelledby").map((label) => referencedName(label, naming));
    if (parts.some((part) => part.trim())) return parts.join(" ");
  }
  const ariaLabel = dom.getAttribute("aria-label");
  if (ariaLabel?.trim()) return ariaLabel;
  if (element === naming.named) {
    const parts = labelsOf(element, naming.labelIndex).map((label) => partName(label, naming));
    if (parts.some((part) => part.trim())) return parts.join(" ");
  }
  return nativeName(element, dom);
}

/** @param {Element} element @param {Dom} dom */
function nativeName(element, dom) {
  if (element instanceof HTMLImageElement || element instanceof HTMLAreaElement) return element.alt;
  if (element instanceof SVGElement) return dom.querySelector(":scope > title")?.textContent ?? "";
  if (!(element instanceof HTMLInputElement)) return "";
  const { type, alt, value, title } = element;
  if (type === "image") return alt || value || title || DEFAULT_BUTTON_NAMES.image;
  if (type === "file") return title || (element.multiple ? "Choose Files" : DEFAULT_BUTTON_NAMES.file);
  return /^(button|submit|reset)$/.test(type) ? value || (DEFAULT_BUTTON_NAMES[type] ?? "") : "";
}

/** Its share of another's name. @param {Element} element @param {Naming} naming @returns {string} */
function partName(element, naming) {
  const dom = unclobbered(element);
  const tag = dom.localName;
  if (element === naming.named) return " ";
  if (naming.depth > NAME_DEPTH_LIMIT || UNSPOKEN_TAGS.has(tag)) return "";
  const style = getComputedStyle(element);
  const display = style.display;
  if (!naming.withHidden && (display === "none" || dom.getAttribute("aria-hidden") === "true")) return "";
  if (tag === "br") return " ";
  const inner = { ...naming, depth: naming.depth + 1 };
  if (naming.withHidden || style.visibility === "visible") {
    const role = roleOf(dom, tag);
    const own = (isValueRole(role) && shownValue(element)) || authoredName(element, dom, inner);
    if (own) return ` ${own} `;
    if (tag === "select" || tag === "textarea" || (CONTAINER_ROLES.test(role) && !naming.referenced)) return " ";
  }
  const content = contentName(element, style, inner);
  const title = content.trim() || dom.getAttribute("alt") === "" ? null : dom.getAttribute("title");
  if (title && (tag === "img" || naming.referenced || roleOf(dom, tag))) return ` ${title} `;
  const marked = isStruckTag(tag) ? struckOut(content) : content;
  return display === "inline" || display === "contents" ? marked : ` ${marked} `;
}

/** @param {Element} element @param {CSSStyleDeclaration} style @param {Naming} naming */
function contentName(element, style, naming) {
  let text = generatedText(element, "::before");
  let previous = null;
  for (const child of flatChildren(element)) {
    if (text.length > NAME_TEXT_LIMIT) break;
    let part = "";
    if (child instanceof Element) part = partName(child, naming);
    else if (child instanceof Text && (naming.withHidden || style.visibility === "visible")) {
      part = inRenderedCase(child.data, style.textTransform);
    }
    if (!part) continue;
    if (/^\d/.test(part) && /\d/.test(text.slice(-1))) text += betweenNumbers(previous, child, part);
    text += part;
    previous = child;
  }
  return text + generatedText(element, "::after");
}

/** @param {Node | null} previous @param {Node} next @param {string} text */
function betweenNumbers(previous, next, text) {
  if (next instanceof Element && next.localName === "sup" && readsAsExponent(text)) return "^";
  /** @param {Node | null} node */
  const keepsApart = (node) =>
    node instanceof Element && hasSideGap({ tag: node.localName, style: getComputedStyle(node) });
  return [previous, next].some(keepsApart) ? " " : "";
}

/** @param {string} text @param {string} transform */
function inRenderedCase(text, transform) {
  if (transform === "uppercase") return text.toUpperCase();
  if (transform === "lowercase") return text.toLowerCase();
  return transform === "capitalize" ? text.replace(/(?<![\p{L}\p{N}'’])\p{L}/gu, (c) => c.toUpperCase()) : text;
}

/** @param {Element} element @param {string} pseudo */
function generatedText(element, pseudo) {
  const style = getComputedStyle(element, pseudo);
  const content = style.content;
  if (!content.includes('"') || style.display === "none" || style.visibility !== "visible") return "";
  const tokens = Array.from(content.match(/url\("(?:\\.|[^"\\])*"\)|"(?:\\.|[^"\\])*"|\//g) ?? []);
  const spoken = tokens.slice(tokens.indexOf("/") + 1).filter((token) => token.startsWith('"'));
  /** @type {(escape: string, hex: string, plain?: string) => string} */
  const unescape = (_, hex, plain) => plain ?? String.fromCodePoint(parseInt(hex, 16));
  const text = spoken.map((token) => token.slice(1, -1).replace(/\\(?:([\da-f]{1,6}) ?|(.))/g, unescape)).join("");
  // Icon fonts draw private-use characters, which mean nothing to a reader.
  const legible = text.replace(/\p{Co}/gu, "");
  return style.display === "inline" ? legible : ` ${legible} `;
}
