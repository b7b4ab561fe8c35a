// The one walk of the rendered page, on which snapshots, Markdown, locators and change reports are built.

import { flatChildren, unclobbered } from "./dom.js";
import { boxOf, hasArea, makeBox, soleRenderedChild } from "./visibility.js";

/**
 * Visits `root` and what is rendered inside it, in reading order. A box is described at `makeBox`.
 * visitor.enter(box)             every rendered element, also one that is not `box.shown`; return false
 *                                to skip its content and its `leave`. A `box.frame` has no content here.
 * visitor.text(data, box, node)  text that a person can see, with its white space as in the source
 * visitor.leave(box)             after the element's content
 */
export function walk(root, visitor) {
  const first = root && boxOf(root);
  if (!first || visitor.enter(first) === false) return;
  const open = [cursorInto(first)];
  while (open.length) {
    const cursor = open[open.length - 1];
    const node = cursor.next;
    if (!node) {
      visitor.leave(open.pop().box);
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

function cursorInto(box) {
  const cursor = { box, next: null, listed: null, legible: undefined };
  const sole = soleRenderedChild(box);
  if (sole !== undefined) cursor.listed = sole ? [sole] : [];
  else if (box.tag === "slot") cursor.listed = flatChildren(box.element).reverse();
  cursor.next = cursor.listed ? cursor.listed.pop() : (box.dom.shadowRoot ?? box.dom).firstChild;
  return cursor;
}

function advanceCursor(cursor, current) {
  cursor.next = cursor.listed ? cursor.listed.pop() : current.nextSibling;
}

function showsText(cursor) {
  return (cursor.legible ??= cursor.box.shown && cursor.box.style.fontSize !== "0px");
}

/** Whether a person can see the element, were it scrolled into view. */
export function isVisible(element) {
  const box = boxOf(element);
  return box !== null && box.shown && hasArea(box);
}
