// Decides what a person can see of an element, given what was decided for its parent.

import { flatContains, flatParent, unclobbered } from "./flat_tree.js";
import { canBeScrolledTo, overflowClipOf, placeInClip } from "./offscreen.js";

const NEVER_RENDERED = new Set(["noscript", "title", "desc", "metadata", "defs", "symbol", "style", "script"]);
const NATIVE_FIELDS = new Set(["input", "select", "textarea"]);
const FRAME_TAGS = new Set(["iframe", "frame", "object", "embed"]);
const REPLACED_TAGS = new Set([...FRAME_TAGS, ...NATIVE_FIELDS, "video", "audio", "canvas", "progress", "meter"]);
const AWAITS_ITS_TURN = "[aria-hidden=true], [aria-live], [role=alert], [role=status], [role=tooltip], .fade, .toast";

/** Null when neither the element nor anything in it is rendered. @param {Element} element @param {Box | null} parent */
export function makeBox(element, parent) {
  const dom = unclobbered(element);
  const tag = dom.localName;
  if (NEVER_RENDERED.has(tag)) return null;
  const style = getComputedStyle(element);
  const display = style.display;
  if (display === "none" || display === "") return null;
  /** @type {Box} */
  const box = {
    element,
    dom,
    tag,
    style,
    display,
    parent,
    block: display !== "inline" && !/^(inline|contents|ruby|math)/.test(display),
    frame: FRAME_TAGS.has(tag),
    shown: true,
    concealed: false,
    transparent: parent !== null && parent.transparent,
    clipper: parent && parent.clipper,
    overflowClip: parent && parent.overflowClip,
    outside: parent !== null && parent.outside,
    scrolls: false,
  };
  if (display !== "contents") {
    // Custom checkboxes and upload buttons are drawn over a native field that is itself invisible.
    if (!NATIVE_FIELDS.has(tag) && style.opacity === "0") {
      if (isAboutToFadeIn(box))
        box.overflowClip = null; // it may slide in from the side too
      else box.transparent = true;
    }
    if (display !== "inline" || box.frame) findClipper(box);
    else if (box.outside) placeInClip(box, "static");
  }
  const visible = style.visibility === "visible";
  box.concealed = visible && (box.transparent || box.outside || box.clipper !== null);
  box.shown = visible && !box.concealed;
  return box;
}

/** Dialogs fade in as they open, and articles as they are scrolled to. @param {Box} box */
function isAboutToFadeIn({ dom, style }) {
  /** @param {Animation} animation */
  const endsOpaque = ({ playState, effect }) =>
    playState === "running" && Number(/** @type {KeyframeEffect} */ (effect).getKeyframes().at(-1)?.opacity) > 0;
  if (dom.getAnimations().some(endsOpaque)) return true;
  if (style.transitionDuration === "0s" || isOutOfFlow(style.position)) return false;
  const { top, width } = dom.getBoundingClientRect();
  if (top < innerHeight) return false;
  if (style.transform !== "none") return true;
  // Not the buttons that a row shows on hover, nor a message that waits for its turn.
  const isSection = width > innerWidth / 4 && style.pointerEvents !== "none" && !dom.matches(AWAITS_ITS_TURN);
  return isSection && /opacity|all/.test(style.transitionProperty);
}

/** @param {string} position */
function isOutOfFlow(position) {
  return position === "absolute" || position === "fixed";
}

/** @param {Box} box */
function findClipper(box) {
  const { dom, style, tag } = box;
  if (tag === "html" || tag === "body") return;
  const position = style.position;
  if (box.clipper && escapesClipper(box, box.clipper, position)) box.clipper = null;
  if (box.clipper) return;
  const native = NATIVE_FIELDS.has(tag);
  if (box.outside || (!native && (box.overflowClip || position === "fixed"))) placeInClip(box, position);
  if (native) return;
  const floats = isOutOfFlow(position);
  const overflow = style.overflow;
  if (!floats && overflow === "visible") return;
  const rectangle = dom.getBoundingClientRect();
  const { width, height, right, bottom } = rectangle;
  const squeezed = (width <= 1 && style.overflowX !== "visible") || (height <= 1 && style.overflowY !== "visible");
  if (squeezed && isLaidOutLater(box)) return;
  const farOff = floats && Math.min(right + scrollX, bottom + scrollY) < -500 && !canBeScrolledTo(box, rectangle);
  if (squeezed || farOff || (floats && isCutAway(style))) box.clipper = box;
  else if (overflow !== "visible") {
    box.scrolls = /auto|scroll/.test(overflow);
    if (box.outside) box.clipper = box;
    else box.overflowClip = overflowClipOf(box, rectangle);
  }
}

/** With `content-visibility: auto`, a section has no height until it is scrolled to. @param {Box} box */
function isLaidOutLater({ dom, style }) {
  if (style.contentVisibility !== "auto" || style.maxHeight === "0px") return false;
  return String(dom.computedStyleMap().get("height")) === "auto";
}

/** @param {Box} box @param {Box} clipper @param {string} position */
function escapesClipper({ dom }, clipper, position) {
  if (position === "fixed") return true;
  return position === "absolute" && !flatContains(clipper.element, dom.offsetParent ?? null);
}

/** @param {CSSStyleDeclaration} style */
function isCutAway(style) {
  return (
    /^rect\(([01]px,? ?){4}\)$/.test(style.clip) ||
    /^inset\((50|100)%\)$/.test(style.clipPath) ||
    style.transform.startsWith("matrix(0, 0, 0, 0,")
  );
}

// The only child that a box renders (an element, or null for none), or undefined if it renders them all.
/** @param {Box} box */
export function soleRenderedChild({ dom, tag, display, style }) {
  if (REPLACED_TAGS.has(tag)) return null;
  if (tag === "details" && !dom.open) return dom.querySelector(":scope > summary");
  if (display !== "inline" && display !== "contents" && style.contentVisibility === "hidden") return null;
  return undefined;
}

/** The box of any element, or null when it is not rendered. @param {Element} element */
export function boxOf(element) {
  const lineage = [];
  for (let /** @type {Element | null} */ outer = element; outer; outer = flatParent(outer)) lineage.push(outer);
  let box = null;
  for (const inner of lineage.reverse()) {
    const sole = box ? soleRenderedChild(box) : undefined;
    if (sole !== undefined && sole !== inner) return null;
    box = makeBox(inner, box);
    if (!box) return null;
  }
  return box;
}

/** Whether the element or its content takes up room. @param {Box} box */
export function hasArea({ dom, element }) {
  /** @param {DOMRect} rectangle */
  const filled = ({ width, height }) => width > 0 && height > 0;
  if (filled(dom.getBoundingClientRect())) return true;
  const content = new Range();
  content.selectNodeContents(dom.shadowRoot ?? element);
  return filled(content.getBoundingClientRect());
}
