// The one walk of the rendered page, on which snapshots, Markdown, locators and change reports are built.

import { flatChildren, unclobbered } from "./flat_tree.js";
import { boxOf, hasArea, makeBox, soleRenderedChild } from "./visibility.js";

// Visits `root` and what is rendered inside it, in reading order.
/** @param {Element | null} root @param {Visitor} visitor */
export function walk(root, visitor) {
  const first = root && boxOf(root);
  if (!first || visitor.enter(first) === false) return;
  const open = [cursorInto(first)];
  while (open.length) {
    const cursor = open[open.length - 1];
    const node = cursor.next;
    if (!node) {
      open.pop();
      visitor.leave(cursor.box);
    } else if (node instanceof Text) {
      advanceCursor(cursor, node);
      if (showsText(cursor)) visitor.text(node.data, cursor.box, node);
    } else {
      const box = node instanceof Element ? makeBox(node, cursor.box) : null;
      advanceCursor(cursor, box ? box.dom : unclobbered(node));
      if (box && visitor.enter(box) !== false) open.push(cursorInto(box));
    }
  }
}

/** @param {Box} box */
function cursorInto(box) {
  /** @type {WalkCursor} */
  const cursor = { box, next: null, listed: null, legible: undefined };
  const sole = soleRenderedChild(box);
  if (sole !== undefined) cursor.listed = sole ? [sole] : [];
  else if (box.tag === "slot") cursor.listed = flatChildren(box.element).reverse();
  cursor.next = cursor.listed ? cursor.listed.pop() : (box.dom.shadowRoot ?? box.dom).firstChild;
  return cursor;
}

/** @param {WalkCursor} cursor @param {Node} current */
function advanceCursor(cursor, current) {
  cursor.next = cursor.listed ? cursor.listed.pop() : current.nextSibling;
}

/** @param {WalkCursor} cursor */
function showsText(cursor) {
  return (cursor.legible ??= cursor.box.shown && cursor.box.style.fontSize !== "0px");
}

/** Whether a person can see the element, were it scrolled into view. @param {Element} element */
export function isVisible(element) {
  const box = boxOf(element);
  return box !== null && box.shown && hasArea(box);
}
