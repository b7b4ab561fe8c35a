// What stands in the text for things that are not text: links, pictures, formulas and fields.

import { textOfPart } from "./content_tree.js";
import { isPassword, shownValue } from "../aria/values.js";

const LAZY_SOURCES = ["data-src", "data-original", "data-lazy-src", "data-actualsrc", "data-srcset"];
const PERMALINK_GLYPH = /^[\s\u200b]*[¶#§🔗⚓∞]?\ufe0f?\s*$/u;

/** The absolute form of an address that is worth passing on, or "". @param {string | null | undefined} address */
export function shareableAddress(address) {
  if (!address || /^\s*(javascript|data|blob|about):/i.test(address)) return "";
  return URL.parse(address, document.baseURI)?.href ?? "";
}

/** @param {Part} part */
export function addressOfLink({ box: { dom } }) {
  const { href } = /** @type {{ href?: string | SVGAnimatedString }} */ (dom);
  const address = typeof href === "string" ? href : shareableAddress(href?.baseVal);
  return /^(javascript|data|blob):/.test(address) || dom.getAttribute("href") === "#" ? "" : address;
}

/** @param {Part} link */
export function isPermalink(link) {
  if (link.chars > 3 || link.pictures || !PERMALINK_GLYPH.test(textOfPart(link))) return false;
  return Boolean(link.box.dom.hash);
}

/** @param {HTMLImageElement} image */
export function addressOfImage(image) {
  const firstOf = (/** @type {string | null} */ list) => list?.trim().split(/,?\s/)[0];
  const lazy = LAZY_SOURCES.map((name) => firstOf(image.getAttribute(name)));
  const candidates = [...lazy, image.currentSrc, image.getAttribute("src"), firstOf(image.srcset)];
  return candidates.map(shareableAddress).find(Boolean) ?? "";
}

/** Spacers, trackers and unnamed icons. @param {HTMLImageElement} image */
export function isDecoration(image) {
  const isLazy = LAZY_SOURCES.some((name) => image.hasAttribute(name));
  /** @param {string} name @param {number} natural */
  const side = (name, natural) => parseInt(image.getAttribute(name) ?? "") || (!isLazy && natural) || Infinity;
  const [width, height] = [side("width", image.naturalWidth), side("height", image.naturalHeight)];
  return !image.alt.trim() && (Math.min(width, height) <= 2 || Math.max(width, height) <= 32);
}

/** The source of a formula, where the page keeps it. @param {Part} part */
export function formulaOf({ tag, box: { dom } }) {
  const source = dom.querySelector("annotation[encoding*=tex]")?.textContent ?? dom.getAttribute("alttext");
  const formula = source ?? (tag === "mjx-container" ? dom.querySelector("math")?.textContent : "");
  return formula?.trim().replace(/\s+/g, " ") ?? "";
}

/** @param {Part} part */
export function textOfField({ parent, box: { dom } }) {
  if (isPassword(dom) || /^(file|image|range|color)$/.test(dom.type ?? "")) return "";
  if (dom.type !== "checkbox" && dom.type !== "radio") return shownValue(dom);
  if (dom.checked) return "[x]";
  return parent.role === "cell" || parent.parent?.role === "columnheader" ? "" : "[ ]";
}
