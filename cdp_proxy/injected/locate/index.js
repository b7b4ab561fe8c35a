// The elements that a locator matches.

export { findByCss } from "./css.js";
export { findById, matchLine, visibleFrames } from "./matches.js";
export { findByLabel, findByText } from "./text.js";
