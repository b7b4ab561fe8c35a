// Keeps apart what a page separates by style alone, so that two numbers never read as one.

const STRUCK_TAGS = new Set(["del", "s", "strike"]);

/** Whether an inline element keeps its distance from the words beside it. @param {Pick<Box, "tag" | "style">} box */
export function hasSideGap({ tag, style }) {
  if (tag === "code" || tag === "mark") return false;
  const sides = [style.marginLeft, style.marginRight, style.paddingLeft, style.paddingRight];
  return sides.some((side) => parseFloat(side) > 2);
}

// Whether a space is seen between two texts, given the boxes that begin or end between them.
/** @param {string} before @param {Box[]} edges @param {string} after */
export function isGapBetween(before, edges, after) {
  return /^[\p{L}\p{N}]/u.test(after) && /[\p{L}\p{N}]/u.test(before.slice(-1)) && edges.some(hasSideGap);
}

/** Whether raised text needs a `^`: 10<sup>6</sup> must not become 106. @param {string} text */
export function readsAsExponent(text) {
  return /^[-+−]?(\d+|[a-z])$/i.test(text);
}

/** @param {string} tag */
export function isStruckTag(tag) {
  return STRUCK_TAGS.has(tag);
}

/** @param {string} text */
export function struckOut(text) {
  return text.replace(/\S(.*\S)?/s, "~~$&~~");
}
