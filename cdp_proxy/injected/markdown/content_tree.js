// What the page walk saw, kept as a tree: choosing the main content needs totals before anything is written.

import { makeBox } from "../dom/visibility.js";
import { walk } from "../dom/walk.js";

/** @type {Record<string, string | null>} */
const LANDMARK_OF_TAG = {
  __proto__: null,
  main: "main",
  nav: "navigation",
  search: "search",
  header: "banner",
  footer: "contentinfo",
  aside: "complementary",
  article: "article",
  dialog: "dialog",
  table: "table",
  tr: "row",
  td: "cell",
  th: "columnheader",
};
const PICTURE_TAGS = new Set(["img", "video", "audio", "canvas"]);
const ROW_ITEM_TAGS = new Set(["div", "span", "a", "button", "label", "time", "img", "svg", "b", "i", "strong"]);
export const GUTTER_NAME = /\b(linenos?|line-?num(ber)?s?|gutter|lnt?|blob-num)\b/i;
const FRAME_WORTH = 200; // characters that a frame stands for, as its text is not known here

/** @param {Element | null} root */
export function contentTree(root) {
  let current = newPart(/** @type {Box} */ ({ tag: "" }), null);
  walk(root, {
    enter(box) {
      const part = newPart(box, current);
      if (box.block || box.tag === "div") part.role = box.dom.getAttribute("role") ?? "";
      part.role ||= LANDMARK_OF_TAG[box.tag] ?? "";
      current.children.push(part);
      if (box.tag !== "pre" || !isOnlyColoured(box)) {
        current = part;
        return true;
      }
      const code = box.dom.textContent;
      part.children.push(code);
      part.chars = code.trim().length;
      finishPart(part);
      return false;
    },
    text(data) {
      current.children.push(data);
      current.chars += data.trim().length;
    },
    leave() {
      finishPart(current);
      current = current.parent;
    },
  });
  return /** @type {Part | undefined} */ (current.children[0]) ?? null;
}

// Highlighted code is most of the elements of a manual, so one token of each class answers for the others.
/** @param {Box} box */
function isOnlyColoured(box) {
  if (!box.shown || box.dom.querySelector(":not(span), [style], [hidden]")) return false;
  const samples = new Map();
  for (const token of box.dom.querySelectorAll("span")) samples.set(token.className, token);
  for (const [names, token] of samples) {
    const sample = makeBox(token, box);
    if (!sample?.shown || sample.block || sample.style.fontSize === "0px" || GUTTER_NAME.test(names)) return false;
  }
  return samples.size > 0;
}

/** @param {Box} box @param {Part | null} parent @returns {Part} */
function newPart(box, parent) {
  return {
    box,
    parent: /** @type {Part} */ (parent),
    tag: box.tag,
    block: box.block,
    role: "",
    children: [],
    apart: false,
    omitted: false,
    chars: 0,
    linkChars: 0,
    links: 0,
    pictures: 0,
    frames: 0,
    h1s: 0,
    mains: 0,
    blocks: 0,
  };
}

/** @param {Part} part */
function finishPart(part) {
  const { box, parent, tag } = part;
  if (!part.chars && !part.pictures && box.shown) addTextAlternative(part);
  if (tag === "a" && box.dom.hasAttribute("href")) {
    part.linkChars = part.chars;
    part.links = 1;
  } else if (box.frame && showsDocument(box)) Object.assign(part, { chars: FRAME_WORTH, frames: 1 });
  else if (PICTURE_TAGS.has(tag) && box.shown) part.pictures++;
  else if (tag === "h1" && part.chars) part.h1s++;
  if (part.role === "main") part.mains++;
  if (part.blocks && box.display.endsWith("flex")) joinShortRow(part);
  parent.chars += part.chars;
  parent.linkChars += part.linkChars;
  parent.links += part.links;
  parent.pictures += part.pictures;
  parent.frames += part.frames;
  parent.h1s += part.h1s;
  parent.mains += part.mains;
  parent.blocks += part.blocks + (part.block ? 1 : 0);
}

/** Words for what shows none: an icon's label, or what a table cell tells a screen reader. @param {Part} part */
function addTextAlternative(part) {
  const words = part.role.endsWith("cell")
    ? partsWhere(part, spokenWordsOf).map(spokenWordsOf).join(" ")
    : iconLabelOf(part);
  if (!words) return;
  part.children.push(` ${words} `);
  part.chars = words.length;
}

/** @param {Part} part */
function iconLabelOf({ tag, box: { dom } }) {
  if (tag !== "svg" && dom.getAttribute("role") !== "img") return "";
  // In a link, a button or a heading, an icon only decorates.
  if (dom.closest("a, button, h1, h2, h3, h4, h5, h6, [aria-hidden=true]")) return "";
  return (dom.ariaLabel ?? dom.querySelector(":scope > title")?.textContent ?? "").trim();
}

/** @param {Part} part */
function spokenWordsOf({ tag, box }) {
  const { dom, shown, clipper, transparent } = box;
  if (shown) return tag === "i" || tag === "span" ? (dom.ariaLabel ?? "").trim() : "";
  const srOnly = clipper === box && !transparent && Number(dom.offsetWidth) <= 1 && Number(dom.offsetHeight) <= 1;
  return srOnly ? (dom.innerText ?? "").trim() : "";
}

/** Trackers and helpers sit in frames of a pixel or so. @param {Box} box */
function showsDocument({ shown, dom }) {
  return shown && Number(dom.offsetWidth) > 10 && Number(dom.offsetHeight) > 10;
}

/** Flex items count as blocks, but a row of short ones is one line to a reader. @param {Part} part */
function joinShortRow(part) {
  const items = part.children.filter((child) => typeof child !== "string");
  const isPlain = (/** @type {Part} */ item) => !item.blocks && !item.role && ROW_ITEM_TAGS.has(item.tag);
  if (part.chars > 200 || !items.every(isPlain) || part.box.style.flexDirection !== "row") return;
  for (const item of items) Object.assign(item, { block: false, apart: true });
  part.blocks = 0;
}

// The outermost parts inside `part` that pass the test.
/** @param {Part} part @param {(part: Part) => unknown} test @param {Part[]} found */
export function partsWhere(part, test, found = []) {
  for (const child of part.children) {
    if (!child.tag || child.omitted) continue;
    if (test(child)) found.push(child);
    else partsWhere(child, test, found);
  }
  return found;
}

/** @param {Part} part @returns {string} */
export function textOfPart(part) {
  return part.children.map((child) => (child.tag ? textOfPart(child) : child)).join("");
}

/** Its class and id as lower-case words: `mainNav site_footer` is `main-nav site-footer`. @param {Part} part */
export function namesOfPart({ box: { dom } }) {
  const names = `${dom.getAttribute("class") ?? ""} ${dom.id}`;
  return names
    .replace(/([a-z])([A-Z])/g, "$1-$2")
    .replaceAll("_", "-")
    .toLowerCase();
}

/** @param {Part} part */
export function headingLevelOf({ tag, role, box }) {
  if (tag.length === 2 && /^h[1-6]$/.test(tag)) return Number(tag[1]);
  return role === "heading" ? Math.min(Math.max(parseInt(box.dom.ariaLevel ?? "") || 2, 1), 6) : 0;
}
