// CSS locators, through open shadow roots.

import { unclobbered } from "../dom/flat_tree.js";
import { packMatches } from "./matches.js";
import { isVisible } from "../dom/walk.js";

const CSS_TOKEN = /\\[\da-f]{1,6} ?|\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\s*[>+~,]\s*|\s+|./gis;

// Up to `wanted` visible matches, or else hidden ones. Null when the selector is not valid.
/** @param {string} selector @param {number} wanted */
export function findByCss(selector, wanted) {
  try {
    new DocumentFragment().querySelector(selector);
  } catch {
    return null;
  }
  const visible = /** @type {Element[]} */ ([]);
  const hidden = /** @type {Element[]} */ ([]);
  for (const element of cssMatches(selector)) {
    (mayBeRendered(element) && isVisible(element) ? visible : hidden).push(element);
    if (visible.length === wanted) break;
  }
  return visible.length ? packMatches(visible, 0, true) : packMatches(hidden.slice(0, wanted), 1, false);
}

/** @param {Element} element */
function mayBeRendered(element) {
  return unclobbered(element).checkVisibility() || getComputedStyle(element).display === "contents";
}

/** @param {string} selector */
function* cssMatches(selector) {
  yield* document.querySelectorAll(selector);
  const chains = descendantChains(selector);
  const roots = /** @type {ParentNode[]} */ ([document]);
  for (const root of roots) {
    for (const element of root.querySelectorAll("*")) {
      const dom = unclobbered(element);
      if (dom.shadowRoot) roots.push(dom.shadowRoot);
      if (root !== document && chains.some((chain) => matchesAcrossHosts(element, chain))) yield element;
    }
  }
}

/** `a > b c, d` becomes [["a > b", "c"], ["d"]]. @param {string} selector */
function descendantChains(selector) {
  const chains = [[""]];
  let depth = 0;
  for (const token of selector.match(CSS_TOKEN) ?? []) {
    const chain = chains[chains.length - 1];
    if ("([".includes(token)) depth++;
    if (")]".includes(token)) depth--;
    if (depth === 0 && token.trim() === ",") chains.push([""]);
    else if (depth === 0 && !token.trim()) chain.push("");
    else chain[chain.length - 1] += token;
  }
  return chains;
}

// As `matches`, but a descendant combinator may cross from a shadow host into its root.
/** @param {Element} element @param {string[]} chain */
function matchesAcrossHosts(element, chain) {
  if (!unclobbered(element).matches(chain[chain.length - 1])) return false;
  let part = chain.length - 2;
  for (let node = /** @type {Node | null} */ (element); node && part >= 0;) {
    node = unclobbered(node).parentNode;
    if (node instanceof ShadowRoot) node = node.host;
    if (node instanceof Element && unclobbered(node).matches(chain[part])) part--;
  }
  return part < 0;
}
