// Finds the input that takes an upload.

import { isDisabled } from "./aim.js";
import { describe } from "./describe.js";
import { elementOf, idOf } from "./elements.js";
import { kindOfField } from "./field_kinds.js";

/** The file input that an element is or labels; `{}` if it has to be clicked to open a chooser. */
export function fileInputFor(id) {
  const element = elementOf(id);
  if (!element) return null;
  const input = element instanceof HTMLLabelElement ? element.control : element;
  if (input instanceof HTMLInputElement && input.type === "file") {
    return isDisabled(input) ? { problem: `${describe(input)} is disabled.` } : { id: idOf(input), multiple: input.multiple };
  }
  const kind = kindOfField(element);
  return kind ? { problem: `${describe(element)} is not a file input.`, final: true } : {};
}
