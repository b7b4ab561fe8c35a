// Fields: what kind each is, getting it ready for input, and reading it back.

export { beforeOpening, chooseOptions, findOpenOption, findOptions } from "./dropdowns.js";
export { readField } from "./field_values.js";
export { commitField, commitIfHolding, focusField, hasFocus, pickValue, prepareField } from "./fields.js";
export { fileInputFor } from "./file_inputs.js";
export { keyboardTarget } from "./keyboard_target.js";
