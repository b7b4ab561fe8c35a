// The element that keys would go to.

import { watchShadowTreesAround } from "../dom/page_activity.js";
import { describe } from "../aria/describe.js";
import { unclobbered } from "../dom/flat_tree.js";
import { frameIdOf, idOf } from "../dom/elements.js";
import { kindOfField, whyNotEditable } from "./field_kinds.js";
import { readField } from "./field_values.js";
import { focusedElement, lengthLimitOf } from "./fields.js";
import { expectInput } from "../input/input_receipt.js";

/** Where keys would go: a child frame, or an element here, which then gets an input receipt. */
export function keyboardTarget() {
  const focused = focusedElement();
  const frameId = focused && frameIdOf(focused);
  if (frameId) return { frameId };
  expectInput("key");
  const kind = focused && kindOfField(focused);
  if (!focused || (!kind && (focused.localName === "body" || focused.localName === "html"))) return { nothing: true };
  watchShadowTreesAround(focused);
  const { width, height } = unclobbered(focused).getBoundingClientRect();
  return {
    id: idOf(focused),
    what: describe(focused),
    refusal: whyNotEditable(focused, kind),
    // Terminals and code editors take keys through a tiny field that stays empty.
    showsText:
      (kind === "text" || kind === "rich") && width > 20 && height > 5 && getComputedStyle(focused).opacity !== "0",
    hasSelection: focused.selectionStart !== focused.selectionEnd || !getSelection()?.isCollapsed,
    maxLength: kind === "text" ? lengthLimitOf(focused) : -1,
    selected: (focused.selectionEnd ?? 0) - (focused.selectionStart ?? 0),
    value: readField(idOf(focused)),
  };
}
